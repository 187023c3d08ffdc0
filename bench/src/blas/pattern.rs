//! Cases as text: `ROUTINES:SHAPES[:SETTINGS]...`, where each field is a comma-separated list of alternatives.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};

use super::{Arg, Case, Data, Routine, Scalars, select};

/// The bandwidth of a band matrix whose shape is given as one number.
const DEFAULT_BANDWIDTH: usize = 16;

/// The members of a batch whose shape is given as one number.
const DEFAULT_MEMBERS: usize = 1000;

const SCALARS: [(&str, Scalars); 2] = [("overwrite", Scalars::Overwrite), ("update", Scalars::Update)];
const DATA: [(&str, Data); 4] =
    [("normal", Data::Normal), ("positive", Data::Positive), ("wide", Data::Wide), ("cancelling", Data::Cancelling)];

/// Every combination of a pattern's alternatives.
pub fn expand(pattern: &str) -> Result<Vec<Case>> {
    let mut fields = pattern.split(':');
    let (Some(selectors), Some(shapes)) = (fields.next(), fields.next()) else {
        bail!("`{pattern}` is neither a suite (see --help) nor a pattern such as dgemm:100x200x300:NT");
    };
    let mut cases = Vec::new();
    for shape in shapes.split(',') {
        for selector in selectors.split(',') {
            for (routine, precision) in select(selector)? {
                cases.push(Case::new(routine, precision, sizes(routine, shape)?));
            }
        }
    }
    for field in fields {
        let mut varied = Vec::new();
        for case in &cases {
            for setting in field.split(',') {
                varied.extend(apply(case, setting)?);
            }
        }
        cases = varied;
    }
    Ok(cases)
}

fn number(text: &str, least: usize) -> Result<usize> {
    let number = text.parse().ok().filter(|number| (least..=i32::MAX as usize).contains(number));
    number.with_context(|| format!("`{text}` is not a number from {least} to {}", i32::MAX))
}

/// Reads `100x200x300`, or `100` for a square problem.
fn sizes(routine: &Routine, shape: &str) -> Result<Vec<usize>> {
    let (parts, dimensions): (Vec<_>, Vec<_>) = (shape.split('x').collect(), routine.dimensions().collect());
    if let [size] = parts[..] {
        let size = number(size, 1)?;
        let bandwidth = DEFAULT_BANDWIDTH.min(size - 1);
        let default = |&arg| match arg {
            Arg::Count | Arg::GroupSize => DEFAULT_MEMBERS,
            _ if routine.is_bandwidth(arg) => bandwidth,
            _ => size,
        };
        return Ok(dimensions.iter().map(default).collect());
    }
    ensure!(parts.len() == dimensions.len(), "{} has the dimensions {dimensions:?}, not {shape}", routine.family());
    parts.iter().zip(dimensions).map(|(part, arg)| number(part, usize::from(!routine.is_bandwidth(arg)))).collect()
}

fn meaning<T: Copy>(words: &[(&str, T)], text: &str) -> Option<T> {
    words.iter().find(|(word, _)| *word == text).map(|&(_, value)| value)
}

/// The case with one setting changed, or for `all`, with each setting of its options.
fn apply(case: &Case, setting: &str) -> Result<Vec<Case>> {
    let mut case = case.clone();
    let variants = case.routine.variants(case.precision);
    match setting.split_once('=').unwrap_or((setting, "")) {
        ("all", "") => return Ok(variants.into_iter().map(|options| Case { options, ..case.clone() }).collect()),
        ("", "") => {}
        ("fortran", "") => case.fortran = true,
        ("row", "") => case.row_major = true,
        ("odd", "") => case.odd = true,
        ("pad", value) => case.padding = number(value, 0)?,
        ("inc", value) => case.increment = number(value, 1)?,
        ("offset", value) => case.offset = number(value, 0)?,
        _ if variants.iter().any(|variant| variant == setting) => case.options = setting.into(),
        _ => match (meaning(&SCALARS, setting), meaning(&DATA, setting)) {
            (Some(scalars), _) => case.scalars = scalars,
            (_, Some(data)) => case.data = data,
            _ => bail!("`{setting}` is neither a setting (see --help) nor one of {}'s {variants:?}", case.name()),
        },
    }
    ensure!(!(case.fortran && case.row_major), "the Fortran names have no row-major layout");
    Ok(vec![case])
}

impl FromStr for Case {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let [case] = expand(text)?.try_into().ok().with_context(|| format!("`{text}` is more than one case"))?;
        Ok(case)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let sizes: Vec<_> = self.sizes.iter().map(usize::to_string).collect();
        let fields = [
            (true, self.name()),
            (true, sizes.join("x")),
            (!self.options.is_empty(), self.options.clone()),
            (self.fortran, "fortran".into()),
            (self.row_major, "row".into()),
            (self.odd, "odd".into()),
            (self.padding != 0, format!("pad={}", self.padding)),
            (self.increment != 1, format!("inc={}", self.increment)),
            (self.offset != 0, format!("offset={}", self.offset)),
        ];
        let scalars = SCALARS.map(|(word, scalars)| (self.scalars == scalars, word.into()));
        let data = DATA.map(|(word, data)| (self.data == data, word.into()));
        let shown =
            fields.into_iter().chain(scalars).chain(data).filter_map(|(is_shown, text)| is_shown.then_some(text));
        formatter.pad(&shown.collect::<Vec<String>>().join(":"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_case_parses_back_from_its_text() {
        let cases = expand("level1,level2,level3:9:row,fortran:odd:pad=2:inc=3:offset=1:update:wide").unwrap();
        assert!(cases.len() > 250);
        for case in cases {
            assert_eq!(case.to_string().parse::<Case>().unwrap(), case);
        }
    }

    #[test]
    fn alternatives_multiply() {
        assert_eq!(expand("gemm:3,4x5x6:NN,NT:,row").unwrap().len(), 4 * 2 * 2 * 2);
        assert_eq!(expand("ztrsm:8:all").unwrap().len(), 2 * 2 * 3 * 2);
    }

    #[test]
    fn illegal_calls_are_refused() {
        for pattern in ["dgemm", "qgemm:3", "dgemm:0", "dgemm:3x3", "zherk:3:LT", "dgemm:3:row:fortran", "ddot:3:inc=0"]
        {
            assert!(expand(pattern).is_err(), "{pattern}");
        }
    }
}
