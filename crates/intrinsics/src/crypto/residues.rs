//! The elements of the library's prime fields, `IntegerModuloP`: their values, inverses and powers.
//!
//! Each field has its own layout of limbs, so values go in and out through the library's constant-time methods.

use classfile::ElementType;
use crypto_bigint::modular::{BoxedMontyForm, BoxedMontyParams};
use crypto_bigint::{BoxedUint, Odd};
use runtime::{Object, Thread};

use crate::array::Array;
use crate::big_integer::magnitude::BigInteger;
use crate::declare::{ClassRoutines, Outcome, Required, require};
use crate::member::{Field, call};

pub(crate) const ROUTINES: &[ClassRoutines] = routines! {
    "sun/security/util/math/IntegerModuloP" {
        "multiplicativeInverse()Lsun/security/util/math/ImmutableIntegerModuloP;" => inverse,
        "pow(Ljava/math/BigInteger;)Lsun/security/util/math/ImmutableIntegerModuloP;" => power,
    }
};

static FIELD: Field = Field::new("sun/security/util/math/intpoly/IntegerPolynomial$Element", "this$0");
static ADDITIONS: Field = Field::new("sun/security/util/math/intpoly/IntegerPolynomial$Element", "numAdds");
static MODULUS: Field = Field::new("sun/security/util/math/intpoly/IntegerPolynomial", "modulus");

/// One of the library's fields.
#[derive(Clone, Copy)]
pub(super) struct PrimeField(pub Object);

impl PrimeField {
    /// The field that `element` belongs to.
    pub fn of(thread: &Thread, element: Object) -> Outcome<Self> {
        FIELD.follow(thread, element).map(Self)
    }

    pub fn modulus(self, thread: &Thread) -> Outcome<Odd<BoxedUint>> {
        Odd::new(MODULUS.follow::<BigInteger>(thread, self.0)?.fixed_width(thread, 0)?).into_option().required()
    }

    /// The element for a number below the modulus, least significant byte first.
    pub fn element(self, thread: &Thread, bytes: &[u8]) -> Outcome<Object> {
        let bytes = Array::copy_of(thread, ElementType::Byte, bytes)?;
        call(
            thread,
            "getElement",
            "([B)Lsun/security/util/math/ImmutableIntegerModuloP;",
            &[self.0.into(), bytes.into()],
        )
    }

    /// The inverse of [`Self::element`], in so many bytes.
    pub fn bytes(self, thread: &Thread, mut element: Object, length: usize) -> Outcome<Vec<u8>> {
        // JDK 17 refuses to encode a sum whose limbs have not been reduced, which multiplying does.
        if ADDITIONS.get::<i32>(element)? != 0 {
            const DESCRIPTOR: &str =
                "(Lsun/security/util/math/IntegerModuloP;)Lsun/security/util/math/ImmutableIntegerModuloP;";
            let one: Object =
                call(thread, "get1", "()Lsun/security/util/math/ImmutableIntegerModuloP;", &[self.0.into()])?;
            element = call(thread, "multiply", DESCRIPTOR, &[element.into(), one.into()])?;
        }
        if self.0.class().name.ends_with(b"/MontgomeryIntegerPolynomialP256") {
            const DESCRIPTOR: &str =
                "(Lsun/security/util/math/ImmutableIntegerModuloP;)Lsun/security/util/math/ImmutableIntegerModuloP;";
            let fixed: Object =
                call(thread, "fixed", "()Lsun/security/util/math/ImmutableIntegerModuloP;", &[element.into()])?;
            element = call(thread, "fromMontgomery", DESCRIPTOR, &[self.0.into(), fixed.into()])?;
        }
        call::<Array<u8>>(thread, "asByteArray", "(I)[B", &[element.into(), (length as i32).into()])?.to_vec(thread)
    }
}

/// Applies `function` to the value of `element`.
fn map(
    thread: &Thread,
    element: Object,
    function: impl FnOnce(BoxedMontyForm) -> BoxedMontyForm + Send,
) -> Outcome<Object> {
    let field = PrimeField::of(thread, element)?;
    let modulus = field.modulus(thread)?;
    let length = modulus.bit_width().div_ceil(8) as usize;
    let value =
        BoxedUint::from_le_slice(&field.bytes(thread, element, length)?, modulus.bits_precision()).ok().required()?;
    let result =
        thread.blocking(|| function(BoxedMontyForm::new(value, &BoxedMontyParams::new_vartime(modulus))).retrieve());
    field.element(thread, &result.to_le_bytes()[..length])
}

/// The library raises to the power p − 2, which leaves zero as it is.
pub(super) fn inverse(thread: &Thread, this: Object) -> Outcome<Object> {
    map(thread, this, |value| value.invert().into_option().unwrap_or(value))
}

fn power(thread: &Thread, this: Object, exponent: BigInteger) -> Outcome<Object> {
    require(exponent.signum()? > 0)?;
    let exponent = exponent.fixed_width(thread, 0)?;
    map(thread, this, |value| value.pow_bounded_exp(&exponent, exponent.bit_width()))
}
