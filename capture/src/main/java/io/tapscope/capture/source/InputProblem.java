package io.tapscope.capture.source;

/**
 * Something wrong with one input.
 *
 * @param offset in the uncompressed bytes, or -1 if it is about the input as a whole
 * @param isError whether packets may have been lost to it; otherwise it is a warning
 */
public record InputProblem(String input, long offset, String cause, boolean isError) {
    @Override
    public String toString() {
        return input + (offset < 0 ? "" : " at offset " + offset) + ": " + cause;
    }
}
