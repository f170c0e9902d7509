package io.tapscope.appliance.http;

/** A request that is not carried out, with its status and a message for the user. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int status;

    Refusal(int status, String message) {
        super(message);
        this.status = status;
    }
}
