package io.tapscope.capture.decode;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.protocol.Rows;
import java.util.HashMap;
import java.util.Map;

/** A short name as a string value. Equal names share their memory, which lasts as long as the process. */
public record Label(long address, int length) {
    private static final int LONGEST_PACKED = (1 << Rows.LABEL_LENGTH_BITS) - 1;
    private static final Allocator MEMORY = new Allocator(Budget.unlimited());
    private static final Map<String, Label> KNOWN = new HashMap<>();

    public static synchronized Label of(String text) {
        Label label = KNOWN.get(text);
        if (label == null) {
            byte[] bytes = text.getBytes(ISO_8859_1);
            label = new Label(MEMORY.copyOf(bytes), bytes.length);
            KNOWN.put(text, label);
        }
        return label;
    }

    public String text() {
        return new String(Memory.read(address, length), ISO_8859_1);
    }

    /** As one word, which is never 0. */
    public long pack() {
        return address << Rows.LABEL_LENGTH_BITS | Math.min(length, LONGEST_PACKED);
    }

    public static Label unpack(long word) {
        return new Label(word >>> Rows.LABEL_LENGTH_BITS, (int) word & LONGEST_PACKED);
    }
}
