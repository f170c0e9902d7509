package io.tapscope.cluster.merge;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the later steps must know before their clock passes a time.
 *
 * @param values null unless the parameters change there
 */
record Note(long clockNanos, @Nullable Map<String, String> values, List<Lack> lacks) {
    byte[] encode() {
        return Json.encode(this);
    }

    static Note decode(byte[] bytes) {
        return Json.decode(bytes, Note.class);
    }
}
