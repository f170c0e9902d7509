package io.tapscope.highlevel.synopsis;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Several byte strings as one. */
final class Parts {
    private Parts() {}

    static byte[] join(List<byte[]> parts) {
        ByteBuffer whole = ByteBuffer.allocate(
                parts.stream().mapToInt(part -> Integer.BYTES + part.length).sum());
        parts.forEach(part -> whole.putInt(part.length).put(part));
        return whole.array();
    }

    static List<byte[]> split(byte[] joined) {
        List<byte[]> parts = new ArrayList<>();
        for (ByteBuffer whole = ByteBuffer.wrap(joined); whole.hasRemaining(); whole.get(parts.getLast())) {
            parts.add(new byte[whole.getInt()]);
        }
        return parts;
    }
}
