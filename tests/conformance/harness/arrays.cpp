#include "harness/arrays.hpp"

#include "harness/library.hpp"
#include "model/failure.hpp"

namespace {

/// Poison beside an array, on a side that has no guard page: four of the widest vectors.
constexpr Index margin = 256;

/// Eight bytes of signalling NaN.
std::uint64_t poison(Precision precision) {
    if (precision.half_fraction) return precision.half_fraction == 7 ? 0x7fad7fad7fad7fad : 0x7dad7dad7dad7dad;
    return precision.single ? 0x7fa0dead7fa0dead : 0x7ff4deaddeaddead;
}

void fill_with_poison(Precision precision, std::byte *begin, std::byte *end) {
    const std::uint64_t pattern = poison(precision);
    for (; end - begin >= 8; begin += 8) std::memcpy(begin, &pattern, 8);
    if (begin < end) std::memcpy(begin, &pattern, end - begin);
}

/// Returns `end` if all is poison.
std::byte *find_damage(Precision precision, std::byte *begin, std::byte *end) {
    const std::uint64_t pattern = poison(precision);
    for (; end - begin >= 8; begin += 8)
        if (std::memcmp(begin, &pattern, 8) != 0) return begin;
    return begin < end && std::memcmp(begin, &pattern, 4) != 0 ? begin : end;
}

bool sparse(const Case &c) { return c.arrangement == Arrangement::Fenced || c.arrangement == Arrangement::Far; }

bool shares_memory(const Case &c, const Array &array) {
    switch (c.arrangement) {
    case Arrangement::Aliased: return !array.written;
    case Arrangement::Identical: return true;
    case Arrangement::Interleaved: return array.shape.storage != Packed;
    default: return false;
    }
}

/// Keeps a vector's direction.
void set_stride(Array &array, Index length) { array.stride = array.stride < 0 ? -length : length; }

void choose_stride(const Case &c, Array &array) {
    const Index spacing = c.spacing[array.role], least = array.shape.line_length(array.row_major);
    array.stride = array.shape.storage == Strided ? spacing : least + spacing;
    if (c.arrangement == Arrangement::Far) {
        const Index gaps = std::max<Index>(array.shape.lines(array.row_major) - 1, 1);
        set_stride(array, std::min((Index(1) << 32) / gaps + 1, c.symbol->wide ? INT64_MAX : INT32_MAX));
    } else if (c.arrangement == Arrangement::Fenced && array.written) {
        // Whole pages put every column's end at the same place in its page; one element less does so for the diagonal.
        const Index per_page = Region::page() / array.precision.bytes();
        set_stride(array, (least / per_page + 2) * per_page - (array.shape.storage == Dense ? spacing % 2 : 0));
    }
}

/// Gives arrays that share memory one stride and, if they interleave, a part of each line.
void share_stride(const Case &c, const std::vector<Array *> &group) {
    Index stride = 0;
    for (Array *array : group) {
        const bool interleaved = c.arrangement == Arrangement::Interleaved;
        if (interleaved) array->origin = stride * array->precision.bytes();
        stride = interleaved ? stride + array->shape.line_length(array->row_major) : std::max(stride, array->stride);
    }
    if (stride > 0)
        for (Array *array : group) set_stride(*array, stride);
}

/// From the first element of any array to the last.
Extent span(const std::vector<Array *> &group) {
    Extent extent{INT64_MAX, INT64_MIN};
    for (const Array *array : group)
        for (Index i = 0; i < array->shape.rows; ++i) {
            const Index begin = array->shape.begin(i), end = array->shape.end(i);
            if (begin == end) continue;
            extent.begin = std::min(extent.begin, array->byte_offset(i, begin));
            extent.end = std::max(extent.end, array->byte_offset(i, end - 1) + array->precision.bytes());
        }
    return extent.begin < extent.end ? extent : Extent{0, 0};
}

std::vector<Extent> pages_with_elements(const Array &array) {
    std::vector<Index> pages;
    array.shape.for_each([&](Index i, Index j) {
        // A complex number may straddle two pages.
        for (const Index byte : {Index(0), array.precision.bytes() - 1})
            if (const Index page = (array.byte_offset(i, j) + byte) / Region::page();
                pages.empty() || page != pages.back())
                pages.push_back(page);
    });
    std::ranges::sort(pages);
    std::vector<Extent> extents;
    for (const Index page : pages) {
        const Extent extent{page * Region::page(), (page + 1) * Region::page()};
        if (extents.empty() || extents.back().end < extent.begin) extents.push_back(extent);
        else extents.back().end = extent.end;
    }
    return extents;
}

/// Mapping costs more than a small case, so each of a case's buffers reuses its region.
std::shared_ptr<Region> reused_region(std::size_t buffer, Index bytes) {
    static std::shared_ptr<Region> regions[3];
    std::shared_ptr<Region> &region = regions[buffer];
    if (!region || region->size < bytes) region = std::make_shared<Region>(std::max<Index>(bytes, 128 << 20));
    return region;
}

} // namespace

Matrix Array::load() const {
    Matrix matrix(shape);
    shape.for_each([&](Index i, Index j) { matrix(i, j) = precision.load(at(i, j)); });
    return matrix;
}

Arrays::Arrays(const Case &c, const Problem &problem) {
    for (const Operand &operand : problem.operands)
        all.push_back({operand, operand.written ? c.precision : c.routine->input_precision(), c.row_major()});
    std::vector<Array *> shared;
    for (Array &array : all) {
        choose_stride(c, array);
        if (shares_memory(c, array)) shared.push_back(&array);
        else place(c, {&array});
    }
    if (shared.empty()) return;
    share_stride(c, shared);
    place(c, shared);
}

void Arrays::place(const Case &c, const std::vector<Array *> &group) {
    const Extent elements = span(group);
    const Precision precision = group.front()->precision;
    const Index bytes = elements.end - elements.begin, shift = c.shift * precision.real().bytes();
    const Index room = bytes + shift + margin;
    const auto region = sparse(c) ? std::make_shared<Region>(room) : reused_region(buffers.size(), room);
    const Index begin = c.at_end ? region->size - shift - bytes : shift;
    for (Array *array : group) {
        array->buffer = buffers.size();
        array->origin += begin - elements.begin;
        array->own = region->own;
    }

    const bool written = std::ranges::any_of(group, &Array::written);
    Buffer buffer{region, written && !sparse(c) ? region->writable : region->read_only, written, {}};
    if (sparse(c)) buffer.extents = pages_with_elements(*group.front());
    else buffer.extents = {{std::max<Index>(begin - margin, 0), std::min(begin + bytes + margin, region->size)}};
    for (const Extent &extent : buffer.extents) {
        fill_with_poison(precision, region->own + extent.begin, region->own + extent.end);
        if (written && sparse(c)) region->unprotect(extent.begin, extent.end);
    }
    buffers.push_back(std::move(buffer));
}

void Arrays::check_surroundings() const {
    for (const Array &array : all)
        if (buffers[array.buffer].written)
            array.shape.for_each([&](Index i, Index j) {
                std::byte *element = array.at(i, j);
                if (i != j || !array.shape.unit_diagonal)
                    fill_with_poison(array.precision, element, element + array.precision.bytes());
            });
    for (const Array &array : all) {
        if (!array.written) continue;
        for (const Extent &extent : buffers[array.buffer].extents) {
            const std::byte *damage = find_damage(array.precision, array.own + extent.begin, array.own + extent.end);
            require(damage == array.own + extent.end, "wrote between or beside the elements of ",
                    role_names[array.role], ", near offset ",
                    (damage - array.own - array.origin) / array.precision.bytes());
        }
    }
}
