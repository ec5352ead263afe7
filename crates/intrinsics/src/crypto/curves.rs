//! Multiples of points on Curve25519 and Curve448: in Montgomery's form for XDH (RFC 7748), and in Edwards's for EdDSA
//! (RFC 8032). Both do the same work for each bit of the scalar, whatever it is.

use runtime::{Object, Thread};
use zeroize::Zeroizing;

use super::points;
use super::prime_fields::{Element, P448, P25519};
use super::residues::{self, PrimeField};
use crate::array::Array;
use crate::declare::{ClassRoutines, Outcome, Stop, require};
use crate::member::{Field, call};

pub(crate) const ROUTINES: &[ClassRoutines] = routines! {
    "sun/security/ec/XECOperations" {
        "pointMultiply([BLsun/security/util/math/ImmutableIntegerModuloP;)Lsun/security/util/math/IntegerModuloP;" => montgomery
    }
    "sun/security/ec/ed/EdECOperations" {
        "setProduct(Lsun/security/ec/point/MutablePoint;[B)Lsun/security/ec/point/MutablePoint;" => edwards
    }
};

static D_25519: Field = Field::new("sun/security/ec/ed/Ed25519Operations", "d");
static D_448: Field = Field::new("sun/security/ec/ed/Ed448Operations", "d");

/// The bits of a scalar whose least significant byte comes first, from the most significant on.
fn bits(scalar: &[u8]) -> impl Iterator<Item = u8> {
    scalar.iter().rev().flat_map(|byte| (0..8).rev().map(move |bit| byte >> bit & 1))
}

/// Divides each of `numerators` in the library's `field`. Division by zero gives zero.
fn divide<F: Element>(thread: &Thread, field: PrimeField, numerators: &mut [F], denominator: F) -> Outcome<()> {
    let inverse = residues::inverse(thread, field.element(thread, &denominator.to_bytes())?)?;
    let inverse = F::from_bytes(&field.bytes(thread, inverse, F::BYTES)?);
    numerators.iter_mut().for_each(|numerator| *numerator = *numerator * inverse);
    Ok(())
}

fn montgomery(thread: &Thread, _: Object, scalar: Array<u8>, u: Object) -> Outcome<Object> {
    // The constants are (A − 2) / 4 for each curve's A.
    match PrimeField::of(thread, u)?.0.class().name.strip_prefix(b"sun/security/util/math/intpoly/").unwrap_or_default()
    {
        b"IntegerPolynomial25519" => montgomery_in(thread, scalar, u, P25519::small(121_665)),
        b"IntegerPolynomial448" => montgomery_in(thread, scalar, u, P448::small(39_081)),
        _ => Err(Stop::Declined),
    }
}

/// The library has pruned the scalar, so it has no bits above those that count.
fn montgomery_in<F: Element>(thread: &Thread, scalar: Array<u8>, u: Object, a24: F) -> Outcome<Object> {
    require(scalar.len() == F::BYTES)?;
    let (field, scalar) = (PrimeField::of(thread, u)?, Zeroizing::new(scalar.to_vec(thread)?));
    let u = F::from_bytes(&field.bytes(thread, u, F::BYTES)?);
    let [x, z] = thread.blocking(|| ladder(&scalar, u, a24));
    let mut x = [x];
    divide(thread, field, &mut x, z)?;
    field.element(thread, &x[0].to_bytes())
}

/// Keeps two points, as X and Z, that differ by the one at `u`. Each bit doubles one, and adds both for the other.
fn ladder<F: Element>(scalar: &[u8], u: F, a24: F) -> [F; 2] {
    let swapped = |[first, second]: [[F; 2]; 2], bit| [select(first, second, bit), select(second, first, bit)];
    let mut points = [[F::small(1), F::small(0)], [u, F::small(1)]];
    for bit in bits(scalar) {
        let [[x, z], [other_x, other_z]] = swapped(points, bit);
        let (sum, difference) = (x + z, x - z);
        let (sum_squared, difference_squared) = (sum * sum, difference * difference);
        let four_xz = sum_squared - difference_squared;
        let doubled = [sum_squared * difference_squared, four_xz * (sum_squared + a24 * four_xz)];
        let (left, right) = ((other_x - other_z) * sum, (other_x + other_z) * difference);
        let (plus, minus) = (left + right, left - right);
        points = swapped([doubled, [plus * plus, u * (minus * minus)]], bit);
    }
    points[0]
}

fn select<F: Element, const N: usize>(if_zero: [F; N], if_one: [F; N], bit: u8) -> [F; N] {
    std::array::from_fn(|index| if_zero[index].select(if_one[index], bit))
}

fn edwards(thread: &Thread, this: Object, point: Object, scalar: Array<u8>) -> Outcome<Object> {
    match D_25519.follow(thread, this) {
        Ok(d) => edwards_in(thread, point, scalar, P25519::small(0) - P25519::small(1), d),
        Err(_) => edwards_in(thread, point, scalar, P448::small(1), D_448.follow(thread, this)?),
    }
}

/// Replaces `point` by its multiple on the curve ax² + y² = 1 + dx²y².
fn edwards_in<F: Element>(thread: &Thread, point: Object, scalar: Array<u8>, a: F, d: Object) -> Outcome<Object> {
    let (field, scalar) = (PrimeField::of(thread, d)?, Zeroizing::new(scalar.to_vec(thread)?));
    let curve = Edwards { a, d: F::from_bytes(&field.bytes(thread, d, F::BYTES)?) };
    let affine = call(thread, "asAffine", "()Lsun/security/ec/point/AffinePoint;", &[point.into()])?;
    let [x, y] = points::coordinates(thread, affine, F::BYTES)?.map(|bytes| F::from_bytes(&bytes));
    let [x, y, z] = thread.blocking(move || curve.multiple([x, y, F::small(1)], &scalar));
    let mut affine = [x, y];
    divide(thread, field, &mut affine, z)?;
    points::assign(thread, point, field, [&affine[0].to_bytes(), &affine[1].to_bytes()])
}

/// A curve, whose points are projective: x = X/Z and y = Y/Z. Its formulas have no special cases.
struct Edwards<F> {
    a: F,
    d: F,
}

impl<F: Element> Edwards<F> {
    /// x = (x₁y₂ + y₁x₂) / (1 + dx₁x₂y₁y₂) and y = (y₁y₂ − ax₁x₂) / (1 − dx₁x₂y₁y₂).
    fn sum(&self, [x1, y1, z1]: [F; 3], [x2, y2, z2]: [F; 3]) -> [F; 3] {
        let (xx, yy, zz) = (x1 * x2, y1 * y2, z1 * z2);
        let (one, term) = (zz * zz, self.d * xx * yy);
        let (plus, minus) = (one + term, one - term);
        [zz * minus * ((x1 + y1) * (x2 + y2) - xx - yy), zz * plus * (yy - self.a * xx), plus * minus]
    }

    /// The same for equal points, where the curve's equation removes d.
    fn double(&self, [x, y, z]: [F; 3]) -> [F; 3] {
        let (xy, axx, yy, zz) = (x * y, self.a * (x * x), y * y, z * z);
        let plus = axx + yy;
        let minus = zz + zz - plus;
        [(xy + xy) * minus, (yy - axx) * plus, plus * minus]
    }

    fn multiple(&self, point: [F; 3], scalar: &[u8]) -> [F; 3] {
        bits(scalar).fold([F::small(0), F::small(1), F::small(1)], |product, bit| {
            let doubled = self.double(product);
            select(doubled, self.sum(doubled, point), bit)
        })
    }
}
