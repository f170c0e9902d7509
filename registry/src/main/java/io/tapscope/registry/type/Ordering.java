package io.tapscope.registry.type;

/** How a column moves as the stream's clock advances. Windows close on ordered columns. */
public enum Ordering {
    NONE,
    INCREASING,
    DECREASING;

    public Ordering reversed() {
        return this == INCREASING ? DECREASING : this == DECREASING ? INCREASING : NONE;
    }
}
