package io.tapscope.registry.protocol;

import static java.util.Objects.requireNonNull;

/** Ends the decoding of one message. The reason is counted, so it must hold nothing from the wire. */
public final class MalformedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public MalformedException(String reason) {
        super(reason, null, false, false);
    }

    public static void unless(boolean condition, String reason) {
        if (!condition) {
            throw new MalformedException(reason);
        }
    }

    public String reason() {
        return requireNonNull(getMessage());
    }
}
