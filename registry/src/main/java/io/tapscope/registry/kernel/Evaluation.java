package io.tapscope.registry.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.NodeCounters;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.ValueText;
import org.jspecify.annotations.Nullable;

/**
 * What the expressions of one node work with on one thread. The fields are public for generated code.
 *
 * <p>A function that can give NULL or several lanes takes this first, leaves its result in {@link #lane0} and up, and
 * returns whether there is one.
 */
public final class Evaluation {
    /** The longest string that a function may build. */
    public static final int MAX_STRING_BYTES = 1 << 19;

    /** Zeros for the widest row of a table, which stand in for the row that a search did not find. */
    public static final long ROW_OF_NULLS = new Allocator(Budget.unlimited()).copyOf(new byte[32 << 10]);

    /** The lanes of the parameters and of the literals that are not numbers. */
    public final long[] constants;

    /** Constant arguments in the form that their functions want, such as compiled patterns. */
    public final Object[] prepared;

    public long lane0;
    public long lane1;
    public long lane2;

    /** How many rows came before the current batch. */
    public long rowsBefore;

    /** What the node's stateful functions work on, if it has any. */
    public @Nullable Object state;

    private final NodeCounters counters;
    private final StringArena strings;
    private final StringArena constantStrings;
    private final byte[] text = new byte[ValueText.MAX_BYTES];

    /** The string constants lie in {@code constantStrings}, which this then owns. */
    public Evaluation(long[] constants, StringArena constantStrings, Object[] prepared, NodeContext context) {
        this.constantStrings = constantStrings;
        this.constants = constants;
        this.prepared = prepared;
        this.counters = context.counters();
        this.strings = new StringArena(context.allocator());
    }

    public boolean number(long value) {
        lane0 = value;
        return true;
    }

    /** Floats are always finite: anything else is an overflow. */
    public boolean real(double value) {
        return Double.isFinite(value) ? number(Double.doubleToRawLongBits(value)) : overflow();
    }

    public boolean string(long address, long length) {
        lane0 = address;
        lane1 = length;
        return true;
    }

    public boolean address(long family, long high, long low) {
        lane2 = low;
        return string(family, high);
    }

    /** Makes the result a string of this length, which the caller then writes at {@link #lane0}. */
    public boolean newString(long length) {
        return length <= MAX_STRING_BYTES ? string(strings.reserve(length), length) : overflow();
    }

    /** A buffer in which to format a value for {@link #formatted}. */
    public byte[] text() {
        return text;
    }

    public boolean formatted(int length) {
        string(strings.reserve(length), length);
        Memory.write(text, length, lane0);
        return true;
    }

    /** Makes a Java value the result; see {@code Accumulator.result} for the classes. */
    public boolean result(@Nullable Object value) {
        return switch (value) {
            case null -> false;
            case Double real -> real(real);
            case Long integer -> number(integer);
            case Boolean truth -> number(truth ? 1 : 0);
            case IpAddress ip -> address(ip.family(), ip.high(), ip.low());
            case String characters -> result(characters.getBytes(UTF_8));
            case byte[] bytes ->
                bytes.length <= MAX_STRING_BYTES ? string(strings.copyOf(bytes), bytes.length) : overflow();
            default -> throw new IllegalArgumentException("GSQL has no type for " + value.getClass());
        };
    }

    public boolean overflow() {
        counters.overflows++;
        return false;
    }

    public boolean divisionByZero() {
        counters.divisionsByZero++;
        return false;
    }

    public void startBatch() {
        strings.clear();
        for (Object argument : prepared) {
            if (argument instanceof PerBatch changing) {
                changing.startBatch();
            }
        }
    }

    void release() {
        strings.release();
        constantStrings.release();
    }
}
