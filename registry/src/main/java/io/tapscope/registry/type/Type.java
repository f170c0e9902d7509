package io.tapscope.registry.type;

import java.util.Locale;

/** The type of a GSQL value. At run time a value is one to three 64-bit <em>lanes</em>. */
public enum Type {
    /** 0 or 1. */
    BOOL,
    /** Signed, 64 bits. */
    INT,
    /** Unsigned, 64 bits. */
    ULLONG,
    /** The bits of a finite double. */
    FLOAT,
    /** A 48-bit hardware address. */
    MAC,
    /** Three lanes, as in {@link IpAddress}. */
    IP,
    /** Bytes, as two lanes: their address and their length. */
    STRING;

    public int lanes() {
        return this == IP ? 3 : this == STRING ? 2 : 1;
    }

    public boolean isInteger() {
        return this == BOOL || this == INT || this == ULLONG;
    }

    public boolean isNumber() {
        return isInteger() || this == FLOAT;
    }

    /** The nearest double to a number of this type. */
    public double toDouble(long lane) {
        if (this == FLOAT) {
            return Double.longBitsToDouble(lane);
        }
        // Keeping the lowest bit makes the halved number round as the whole one would.
        return this == ULLONG && lane < 0 ? 2.0 * (double) ((lane >>> 1) | (lane & 1)) : (double) lane;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
