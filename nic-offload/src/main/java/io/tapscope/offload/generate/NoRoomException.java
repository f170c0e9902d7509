package io.tapscope.offload.generate;

/** A program would need more of something than it can have. The message says of what. */
public final class NoRoomException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public NoRoomException(String what) {
        super("there is no room for " + what, null, false, false);
    }
}
