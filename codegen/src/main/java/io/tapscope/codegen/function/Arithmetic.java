package io.tapscope.codegen.function;

import io.tapscope.registry.kernel.Evaluation;
import io.tapscope.registry.type.Type;

/** Arithmetic that gives NULL, and counts it, where Java would wrap around or throw. */
public final class Arithmetic {
    private static final double TWO_TO_63 = 0x1p63;
    private static final double TWO_TO_64 = 0x1p64;

    private Arithmetic() {}

    public static boolean add(Evaluation e, long a, long b) {
        long sum = a + b;
        return ((a ^ sum) & (b ^ sum)) < 0 ? e.overflow() : e.number(sum);
    }

    public static boolean subtract(Evaluation e, long a, long b) {
        long difference = a - b;
        return ((a ^ b) & (a ^ difference)) < 0 ? e.overflow() : e.number(difference);
    }

    public static boolean multiply(Evaluation e, long a, long b) {
        return narrow(e, a * b, Math.multiplyHigh(a, b), (a * b) >> 63);
    }

    public static boolean divide(Evaluation e, long a, long b) {
        return b == 0 ? e.divisionByZero() : b == -1 ? subtract(e, 0, a) : e.number(a / b);
    }

    public static boolean divide(Evaluation e, double a, double b) {
        return b == 0 ? e.divisionByZero() : e.real(a / b);
    }

    public static boolean remainder(Evaluation e, long a, long b) {
        return b == 0 ? e.divisionByZero() : e.number(a % b);
    }

    public static boolean remainder(Evaluation e, double a, double b) {
        return b == 0 ? e.divisionByZero() : e.real(a % b);
    }

    public static boolean addUnsigned(Evaluation e, long a, long b) {
        return narrow(e, a + b, carry(a, b), 0);
    }

    public static boolean subtractUnsigned(Evaluation e, long a, long b) {
        return Long.compareUnsigned(a, b) < 0 ? e.overflow() : e.number(a - b);
    }

    public static boolean multiplyUnsigned(Evaluation e, long a, long b) {
        return narrow(e, a * b, Math.unsignedMultiplyHigh(a, b), 0);
    }

    public static boolean divideUnsigned(Evaluation e, long a, long b) {
        return b == 0 ? e.divisionByZero() : e.number(Long.divideUnsigned(a, b));
    }

    public static boolean remainderUnsigned(Evaluation e, long a, long b) {
        return b == 0 ? e.divisionByZero() : e.number(Long.remainderUnsigned(a, b));
    }

    public static boolean negateUnsigned(Evaluation e, long a) {
        return (a < 0 && a != Long.MIN_VALUE) ? e.overflow() : e.number(-a);
    }

    public static boolean shiftLeft(Evaluation e, long a, long count) {
        boolean reversible = ((a << count) >> count) == a;
        boolean fits = count >= 0 && (a == 0 || (count < Long.SIZE && reversible));
        return fits ? e.number(a << count) : e.overflow();
    }

    public static boolean shiftLeftUnsigned(Evaluation e, long a, long count) {
        boolean fits = count >= 0 && (a == 0 || count <= Long.numberOfLeadingZeros(a));
        return fits ? e.number(a << count) : e.overflow();
    }

    public static boolean shiftRight(Evaluation e, long a, long count) {
        return count < 0 ? e.overflow() : e.number(a >> Math.min(count, 63));
    }

    public static boolean shiftRightUnsigned(Evaluation e, long a, long count) {
        return count < 0 ? e.overflow() : e.number(count < Long.SIZE ? a >>> count : 0);
    }

    public static boolean notNegative(Evaluation e, long a) {
        return a < 0 ? e.overflow() : e.number(a);
    }

    /** The low half of a 128-bit number, if its high half says that this is all of it. */
    public static boolean narrow(Evaluation e, long low, long high, long emptyHigh) {
        return high == emptyHigh ? e.number(low) : e.overflow();
    }

    /** 1 if the unsigned sum does not fit. */
    public static long carry(long a, long b) {
        return ((a & b) | ((a | b) & ~(a + b))) >>> 63;
    }

    /** Adds numbers that are not negative. An overflow gives -1, which then stays. */
    public static long addSticky(long a, long b) {
        return (a + b) | ((a | b | (a + b)) >> 63);
    }

    public static int compareMixed(long signed, long unsigned) {
        return signed < 0 ? -1 : Long.compareUnsigned(signed, unsigned);
    }

    /** Of a signed 128-bit number. */
    public static double toFloat(long low, long high) {
        if (high == (low >> 63)) {
            return (double) low;
        }
        return (double) high * TWO_TO_64 + Type.ULLONG.toDouble(low);
    }

    public static boolean toInteger(Evaluation e, double a) {
        return (a >= -TWO_TO_63 && a < TWO_TO_63) ? e.number((long) a) : e.overflow();
    }

    public static boolean toUnsigned(Evaluation e, double a) {
        if (a <= -1 || a >= TWO_TO_64) {
            return e.overflow();
        }
        return e.number(a < TWO_TO_63 ? (long) a : (long) (a - TWO_TO_63) | Long.MIN_VALUE);
    }

    public static double trunc(double a) {
        return a < 0 ? Math.ceil(a) : Math.floor(a);
    }

    /** Halves go away from zero. */
    public static double round(double a) {
        double whole = trunc(a);
        return Math.abs(a - whole) >= 0.5 ? whole + Math.signum(a) : whole;
    }

    public static double round(double a, long digits) {
        double scale = Math.pow(10, Math.abs(Math.clamp(digits, -308, 308)));
        double rounded = digits >= 0 ? round(a * scale) / scale : round(a / scale) * scale;
        return Double.isFinite(rounded) ? rounded : a;
    }

    /** Exact for powers of two. */
    public static double log2(double a) {
        int exponent = Math.getExponent(a);
        return exponent + Math.log(Math.scalb(a, -exponent)) / Math.log(2);
    }
}
