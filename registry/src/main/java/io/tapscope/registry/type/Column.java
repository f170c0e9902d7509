package io.tapscope.registry.type;

import java.util.Locale;

/**
 * One column of a stream.
 *
 * @param bits below 64, a promise that a one-lane value is not negative and fits in so many bits
 */
public record Column(String name, Type type, boolean nullable, int bits, Ordering ordering) {
    @Override
    public String toString() {
        String order = ordering == Ordering.NONE ? "" : " " + ordering.name().toLowerCase(Locale.ROOT);
        return name + " " + type + (nullable ? "?" : "") + order;
    }
}
