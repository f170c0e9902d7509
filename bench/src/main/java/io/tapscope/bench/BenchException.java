package io.tapscope.bench;

/** A tool is missing, failed, or gave another answer. */
final class BenchException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    BenchException(String message) {
        super(message);
    }

    static void requireEqual(String what, Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new BenchException(what + ": expected " + expected + ", got " + actual);
        }
    }
}
