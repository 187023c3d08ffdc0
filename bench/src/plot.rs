//! Draws results against size, as an SVG file with a panel for each suite.

use std::path::Path;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

const PANEL_SIZE: (u32, u32) = (440, 300);
const PANELS_ACROSS: usize = 2;
/// tileblas's comes first. They stay apart for colour-blind readers.
const COLOURS: [RGBColor; 4] =
    [RGBColor(213, 94, 0), RGBColor(0, 114, 178), RGBColor(0, 158, 115), RGBColor(120, 120, 120)];

pub struct Panel {
    pub title: String,
    pub unit: &'static str,
    pub series: Vec<Series>,
}

pub struct Series {
    pub name: String,
    /// The largest dimension of each case, and its figure.
    pub points: Vec<(f64, f64)>,
}

pub fn draw(path: &Path, panels: &[Panel]) -> Result<()> {
    let (down, across) = (panels.len().div_ceil(PANELS_ACROSS), panels.len().min(PANELS_ACROSS));
    let page = SVGBackend::new(path, (across as u32 * PANEL_SIZE.0, down as u32 * PANEL_SIZE.1)).into_drawing_area();
    page.fill(&WHITE)?;
    for (panel, area) in panels.iter().zip(page.split_evenly((down, across))) {
        panel.draw(&area)?;
    }
    Ok(page.present()?)
}

impl Panel {
    fn draw(&self, area: &DrawingArea<SVGBackend<'_>, Shift>) -> Result<()> {
        let points = || self.series.iter().flat_map(|series| &series.points);
        let (least, most) = points().fold((f64::MAX, 1f64), |(least, most), &(x, _)| (least.min(x), most.max(x)));
        let top = points().fold(f64::MIN_POSITIVE, |top, &(_, y)| top.max(y));
        let mut chart = ChartBuilder::on(area)
            .caption(&self.title, ("sans-serif", 18))
            .margin(12)
            .x_label_area_size(36)
            .y_label_area_size(48)
            .build_cartesian_2d((least.min(most) / 1.2..most * 1.2).log_scale().base(2.0), 0.0..top * 1.15)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style(("sans-serif", 14))
            .x_label_formatter(&|size| format!("{size:.0}"))
            .x_desc("largest dimension")
            .y_desc(self.unit)
            .y_labels(6)
            .draw()?;
        for (Series { name, points }, &colour) in self.series.iter().zip(COLOURS.iter().cycle()) {
            // Drawn cases come in no order, and stay a cloud.
            if points.is_sorted_by(|a, b| a.0 < b.0) {
                chart.draw_series(LineSeries::new(points.iter().copied(), colour.stroke_width(2)))?;
            }
            let dot = move |place| Circle::new(place, 3, colour.filled());
            chart
                .draw_series(points.iter().map(|&point| Circle::new(point, 3, colour.filled())))?
                .label(name)
                .legend(move |(x, y)| dot((x + 12, y)));
        }
        let mut legend = chart.configure_series_labels();
        Ok(legend.position(SeriesLabelPosition::UpperLeft).label_font(("sans-serif", 14)).draw()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_point_is_drawn_and_a_title_stays_text() {
        let path = std::env::temp_dir().join(format!("tileblas-plot-{}.svg", std::process::id()));
        let series = |points| vec![Series { name: "ours".into(), points }];
        let panels = [vec![(4.0, 1.0), (64.0, 3.0)], vec![(8.0, 2.0)], vec![]].map(|points| Panel {
            title: "a<b".into(),
            unit: "GB/s",
            series: series(points),
        });
        draw(&path, &panels).unwrap();
        let svg = std::fs::read_to_string(&path).unwrap();
        std::fs::remove_file(path).unwrap();
        // Each legend has a dot too.
        assert_eq!(svg.matches("<circle").count(), 3 + panels.len());
        assert_eq!(svg.matches("a&lt;b").count(), panels.len());
    }
}
