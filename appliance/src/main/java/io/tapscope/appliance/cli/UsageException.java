package io.tapscope.appliance.cli;

/** The command line is wrong. The message names the cause and the remedy. */
public final class UsageException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UsageException(String causeAndRemedy) {
        super(causeAndRemedy);
    }
}
