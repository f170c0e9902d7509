package io.tapscope.registry.type;

/**
 * One column of a stream.
 *
 * @param bits below 64, a promise that a one-lane value is not negative and fits in so many bits
 */
public record Column(String name, Type type, boolean nullable, int bits, Ordering ordering) {
    public Column with(Ordering order) {
        return new Column(name, type, nullable, bits, order);
    }

    public Column orNull() {
        return new Column(name, type, true, bits, ordering);
    }

    @Override
    public String toString() {
        return name + " " + type + (nullable ? "?" : "") + (ordering.direction() == 0 ? "" : " " + ordering);
    }
}
