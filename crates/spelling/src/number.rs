//! Floating-point numbers, spelled as `Double.toString` and `Float.toString` specify.

use std::fmt::LowerExp;
use std::str::FromStr;

/// A float or a double as Java prints it: `1.5`, `100.0`, `1.0E7`, `-Infinity`.
pub fn java_decimal<T: Copy + PartialEq + LowerExp + FromStr + Into<f64>>(value: T) -> String {
    let wide: f64 = value.into();
    if !wide.is_finite() {
        return wide.to_string().replace("inf", "Infinity");
    }
    // Java takes the closest of the shortest decimals that read back as the value, but never fewer than two digits.
    let shortest = format!("{value:e}");
    let length = shortest.chars().take_while(|&character| character != 'e').filter(char::is_ascii_digit).count();
    let closest = format!("{value:.*e}", length.max(2) - 1);
    let scientific = if closest.parse().ok() == Some(value) { closest } else { shortest };

    let (sign, unsigned) = scientific.split_at(wide.is_sign_negative().into());
    let (mantissa, exponent) = unsigned.split_once('e').expect("the format has an exponent");
    let (digits, exponent) = (mantissa.replace('.', ""), exponent.parse::<i32>().expect("the exponent is a number"));
    // From 0.001 to below 10,000,000 there is no exponent. So 1.5e-2 is 0.015, 1.5e2 is 150.0, and 1.5e7 is 1.5E7.
    let (digits, point, suffix) = match exponent {
        -3..0 => ("0".repeat(-exponent as usize) + &digits, 1, String::new()),
        0..7 => (digits + "0000000", exponent as usize + 1, String::new()),
        _ => (digits, 1, format!("E{exponent}")),
    };
    let (whole, fraction) = digits.split_at(point);
    format!("{sign}{whole}.{:0<1}{suffix}", fraction.trim_end_matches('0'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_the_specification_of_to_string() {
        let doubles = [0.0, -0.0, 100.0, 0.001, 0.0001, 9999999.0, 1e7, 2e23, 5e-324, f64::NAN, f64::NEG_INFINITY];
        assert_eq!(
            doubles.map(java_decimal).join(" "),
            "0.0 -0.0 100.0 0.001 1.0E-4 9999999.0 1.0E7 2.0E23 4.9E-324 NaN -Infinity"
        );
        assert_eq!([0.1, 1e-45, f32::MAX].map(java_decimal).join(" "), "0.1 1.4E-45 3.4028235E38");
    }
}
