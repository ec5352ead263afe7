//! The library's points on elliptic curves.

use runtime::{Class, Object, Thread, allocate};

use super::residues::PrimeField;
use crate::declare::Outcome;
use crate::member::{Field, call};

const AFFINE_POINT: &str = "sun/security/ec/point/AffinePoint";
static AFFINE: [Field; 2] = [Field::new(AFFINE_POINT, "x"), Field::new(AFFINE_POINT, "y")];

/// `AffinePoint`, from the loader of `neighbour`: before JDK 22 the curves are not the boot loader's.
pub(super) fn affine_class(thread: &Thread, neighbour: Object) -> Outcome<&'static Class> {
    let class = neighbour.class().loader.require(thread, AFFINE_POINT.as_bytes())?;
    class.initialize(thread)?;
    Ok(class)
}

/// The coordinates of an `AffinePoint`, in so many bytes each, least significant first.
pub(super) fn coordinates(thread: &Thread, point: Object, length: usize) -> Outcome<[Vec<u8>; 2]> {
    let read = |coordinate: &Field| {
        let element = coordinate.follow(thread, point)?;
        PrimeField::of(thread, element)?.bytes(thread, element, length)
    };
    Ok([read(&AFFINE[0])?, read(&AFFINE[1])?])
}

/// Makes the `MutablePoint` `target` the point with these affine coordinates in `field`.
pub(super) fn assign(thread: &Thread, target: Object, field: PrimeField, coordinates: [&[u8]; 2]) -> Outcome<Object> {
    let point = allocate::new_instance(thread, affine_class(thread, target)?)?;
    for (coordinate, bytes) in AFFINE.iter().zip(coordinates) {
        coordinate.set(point, field.element(thread, bytes)?)?;
    }
    const DESCRIPTOR: &str = "(Lsun/security/ec/point/AffinePoint;)Lsun/security/ec/point/MutablePoint;";
    call(thread, "setValue", DESCRIPTOR, &[target.into(), point.into()])
}
