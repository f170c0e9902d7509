package io.tapscope.registry.memory;

/** A running query met one of the stated limits. That query stops; others go on. */
public final class LimitException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public LimitException(String causeAndRemedy) {
        super(causeAndRemedy);
    }
}
