package io.tapscope.appliance.control;

import java.io.IOException;

/** Takes what a server answers to one request. */
public interface Reply {
    void text(String text) throws IOException;

    /** Whole lines of rows, perhaps none, and the position of the row after them. */
    void rows(byte[] lines, long nextPosition) throws IOException;

    /** Rows are missing here. */
    void gap(String message) throws IOException;

    /** The request failed, and nothing follows. */
    void error(String message, boolean wrongUse) throws IOException;

    /** The request has succeeded, and nothing follows. */
    default void done() throws IOException {}
}
