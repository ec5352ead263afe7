//! Sorting and searching primitive arrays.

use std::cmp::Ordering;

use runtime::Thread;

use crate::array::{Array, Element, PIECE};
use crate::declare::{ClassRoutines, Ignored, Outcome};

pub(crate) const ROUTINES: &[ClassRoutines] = routines! {
    "java/util/DualPivotQuicksort" {
        "sort([BII)V" => sort::<i8>,
        "sort([CII)V" => sort::<u16>,
        "sort([SII)V" => sort::<i16>,
        // `Arrays.sort` calls these with no sorter, and `parallelSort` for each of its parts.
        "sort(Ljava/util/DualPivotQuicksort$Sorter;[IIII)V" => sort_part::<i32>,
        "sort(Ljava/util/DualPivotQuicksort$Sorter;[JIII)V" => sort_part::<i64>,
        "sort([FIII)V" => sort_floats::<i32>,
        "sort([DIII)V" => sort_floats::<i64>,
    }
    "java/util/Arrays" {
        "binarySearch0([BIIB)I" => search::<i8>,
        "binarySearch0([CIIC)I" => search::<u16>,
        "binarySearch0([SIIS)I" => search::<i16>,
        "binarySearch0([IIII)I" => search::<i32>,
        "binarySearch0([JIIJ)I" => search::<i64>,
    }
};

/// Up to so many elements are sorted in the heap, which holds off collections for about a millisecond.
const IN_PLACE: usize = 1 << 17;

/// Runs `work`, which takes long for many elements, on the elements or on a copy that then replaces them.
fn rearrange<T: Element>(thread: &Thread, array: Array<T>, work: impl FnOnce(&mut [T]) + Send) -> Outcome<()> {
    if array.len() <= IN_PLACE {
        array.change(work);
        return Ok(());
    }
    let mut copy = array.to_vec(thread)?;
    thread.blocking(|| work(&mut copy));
    array.pieces(thread, PIECE).for_each(|(position, piece)| piece.store(&copy[position..][..piece.len()]));
    Ok(())
}

fn sort<T: Element + Ord>(thread: &Thread, array: Array<T>, from: i32, to: i32) -> Outcome<()> {
    rearrange(thread, array.between(from, to)?, <[T]>::sort_unstable)
}

fn sort_part<T: Element + Ord>(
    thread: &Thread,
    _sorter: Ignored,
    array: Array<T>,
    _depth: i32,
    from: i32,
    to: i32,
) -> Outcome<()> {
    sort(thread, array, from, to)
}

/// The bits of a `float` or a `double`.
trait FloatBits: Element + Ord {
    fn is_nan(self) -> bool;

    /// An integer that is ordered as the number is, with -0.0 before 0.0. It is its own inverse.
    fn sort_key(self) -> Self;
}

macro_rules! float_bits {
    ($($bits:ty: $float:ty),*) => {$(
        impl FloatBits for $bits {
            fn is_nan(self) -> bool {
                <$float>::from_bits(self as _).is_nan()
            }

            fn sort_key(self) -> Self {
                if self < 0 { self ^ Self::MAX } else { self }
            }
        }
    )*};
}

float_bits!(i32: f32, i64: f64);

fn sort_floats<T: FloatBits>(thread: &Thread, array: Array<T>, _parallelism: i32, from: i32, to: i32) -> Outcome<()> {
    rearrange(thread, array.between(from, to)?, |all| {
        // Every NaN comes last, whatever its sign. Their bits show their order, so that is the library's.
        let mut numbers = all.len();
        for index in (0..all.len()).rev() {
            if all[index].is_nan() {
                numbers -= 1;
                all.swap(index, numbers);
            }
        }
        let all = &mut all[..numbers];
        all.iter_mut().for_each(|bits| *bits = bits.sort_key());
        all.sort_unstable();
        all.iter_mut().for_each(|key| *key = key.sort_key());
    })
}

/// Among equal elements, programs see which one is found. So this halves the range exactly as the library does.
fn search<T: Element + Ord>(_: &Thread, array: Array<T>, from: i32, to: i32, key: T) -> Outcome<i32> {
    Ok(array.between(from, to)?.read(|all| {
        let (mut start, mut end) = (0, all.len());
        while start < end {
            let middle = (start + end - 1) / 2;
            let order = all[middle].cmp(&key);
            if order == Ordering::Equal {
                return from + middle as i32;
            }
            (start, end) = std::hint::select_unpredictable(order == Ordering::Less, (middle + 1, end), (start, middle));
        }
        -(from + start as i32) - 1
    }))
}
