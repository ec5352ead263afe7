//! Multiples of points on P-256, P-384 and P-521, which is nearly all the work of ECDSA and ECDH.

use crypto_bigint::BoxedUint;
use p256::elliptic_curve::group::{Curve as _, Group};
use p256::elliptic_curve::point::AffineCoordinates;
use p256::elliptic_curve::{CurveArithmetic, FieldBytes, PrimeField as _};
use runtime::{Object, Thread};
use zeroize::Zeroizing;

use super::points;
use super::residues::PrimeField;
use crate::array::Array;
use crate::declare::{ClassRoutines, Outcome, Required, Stop, require};
use crate::member::{Field, call};

pub(crate) const ROUTINES: &[ClassRoutines] = routines! {
    "sun/security/ec/ECOperations" {
        "multiply(Lsun/security/ec/point/AffinePoint;[B)Lsun/security/ec/point/MutablePoint;" => multiply,
        "multiply(Ljava/security/spec/ECPoint;[B)Lsun/security/ec/point/MutablePoint;" => multiply_public,
    }
};

const OPERATIONS: &str = "sun/security/ec/ECOperations";
/// The curve's coefficient, an element of its field.
static COEFFICIENT: Field = Field::new(OPERATIONS, "b");
static ORDER_FIELD: Field = Field::new(OPERATIONS, "orderField");
static NEUTRAL: Field = Field::new(OPERATIONS, "neutral");

fn multiply_public(thread: &Thread, this: Object, point: Object, scalar: Array<u8>) -> Outcome<Object> {
    const DESCRIPTOR: &str =
        "(Ljava/security/spec/ECPoint;Lsun/security/util/math/IntegerFieldModuloP;)Lsun/security/ec/point/AffinePoint;";
    let convert = points::affine_class(thread, this)?.declared_method("fromECPoint", DESCRIPTOR).required()?;
    let field = PrimeField::of(thread, COEFFICIENT.follow(thread, this)?)?;
    multiply(thread, this, thread.invoke(convert, &[point.into(), field.0.into()])?.object().required()?, scalar)
}

fn multiply(thread: &Thread, this: Object, point: Object, scalar: Array<u8>) -> Outcome<Object> {
    let order_field: Object = ORDER_FIELD.follow(thread, this)?;
    match order_field.class().name.strip_prefix(b"sun/security/util/math/intpoly/").unwrap_or_default() {
        b"P256OrderField" => multiply_on::<p256::NistP256>(thread, this, point, scalar),
        b"P384OrderField" => multiply_on::<p384::NistP384>(thread, this, point, scalar),
        b"P521OrderField" => multiply_on::<p521::NistP521>(thread, this, point, scalar),
        _ => Err(Stop::Declined),
    }
}

/// The library puts the least significant byte first, and the crates the most significant.
fn reversed<T: FromIterator<u8>>(bytes: &[u8]) -> T {
    bytes.iter().rev().copied().collect()
}

/// It declines a point that is not on the curve.
fn multiply_on<C: CurveArithmetic>(thread: &Thread, this: Object, point: Object, scalar: Array<u8>) -> Outcome<Object> {
    let length = size_of::<FieldBytes<C>>();
    let [x, y] = points::coordinates(thread, point, length)?.map(|bytes| reversed(&bytes));
    let point = C::ProjectivePoint::from(C::AffinePoint::from_coordinates(&x, &y).into_option().required()?);

    require(scalar.len() <= length + 1)?;
    let order = PrimeField(ORDER_FIELD.follow(thread, this)?).modulus(thread)?;
    let scalar = scalar.read(|bytes| BoxedUint::from_le_slice(bytes, 8 * (length as u32 + 1))).ok().required()?;
    let scalar = Zeroizing::new(scalar.rem(order.as_nz_ref()).to_le_bytes());
    let scalar = Zeroizing::new(C::Scalar::from_repr(reversed(&scalar[..length])).into_option().required()?);

    let product = thread.blocking(|| {
        let product = if point == C::ProjectivePoint::generator() {
            C::ProjectivePoint::mul_by_generator(&scalar)
        } else {
            point * *scalar
        };
        (!bool::from(product.is_identity())).then(|| product.to_affine())
    });
    let neutral: Object = NEUTRAL.follow(thread, this)?;
    let result = call(thread, "mutable", "()Lsun/security/ec/point/MutablePoint;", &[neutral.into()])?;
    let Some(product) = product else { return Ok(result) };
    let [x, y]: [Vec<u8>; 2] = [product.x(), product.y()].map(|bytes| reversed(&bytes));
    points::assign(thread, result, PrimeField::of(thread, COEFFICIENT.follow(thread, this)?)?, [&x, &y])
}
