package io.tapscope.protocols.text;

import io.tapscope.protocols.state.Unread;
import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.MalformedException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Finds the messages on one side of an HTTP/1 connection; see RFC 9112, section 6. It only counts their bodies. */
final class HttpReader {
    static final long CHUNKED = -1;
    static final long UNTIL_CLOSE = -2;
    static final String FOREIGN = "no start line";

    private static final int LONGEST_CHUNK_LINE = 4096;

    private final Listener listener;
    private final int side;
    private final Head head;
    private final Unread unread = new Unread();
    private State state = State.HEAD;
    private long left;
    private long bodyBytes;
    private int searched;
    private boolean mayOmitBody;

    interface Listener {
        /** Returns the length of the body, or one of the constants. */
        long head(int side, Head head, long nanos);

        void complete(int side, long bodyBytes, long nanos);

        /** Some bytes could not be read, and may have held messages. */
        void lost(int side, @Nullable String reason);
    }

    private enum State {
        HEAD,
        BODY,
        CHUNK_SIZE,
        CHUNK,
        CHUNK_END,
        TRAILER,
        REST
    }

    HttpReader(Listener listener, int side, Head head) {
        this.listener = listener;
        this.side = side;
        this.head = head;
    }

    void data(Cursor bytes, long nanos) {
        Cursor in = unread.with(bytes);
        try {
            while (!in.isEmpty() && step(in, nanos)) {
                searched = 0;
            }
            unread.keep(in);
        } catch (MalformedException malformed) {
            lose(malformed.reason());
        }
    }

    /** The peer has refused a body that was waiting for its leave, so the next message may come in its place. */
    void excuseBody() {
        mayOmitBody = bodyBytes == 0 && (state == State.BODY || state == State.CHUNK_SIZE);
    }

    /** Forgets bytes that only looked like the start of a head. */
    void dropUnfinishedHead() {
        if (state == State.HEAD) {
            unread.clear();
            searched = 0;
        }
    }

    void gap(long length, long nanos) {
        if (mayOmitBody) {
            // The gap may hide either.
            finish(0);
        }
        if (state == State.REST || ((state == State.BODY || state == State.CHUNK) && length <= left)) {
            pass(length, nanos);
        } else {
            if (state == State.BODY) {
                pass(left, nanos);
            }
            lose(null);
        }
    }

    void end(long nanos) {
        if (state == State.REST) {
            finish(nanos);
        }
    }

    boolean isIdle() {
        return state == State.HEAD && unread.size() == 0;
    }

    /** Of the message at hand so far. */
    long bodyBytes() {
        return bodyBytes;
    }

    int heapBytes() {
        return unread.heapBytes();
    }

    /** Returns false if it needs more bytes. */
    private boolean step(Cursor in, long nanos) {
        if (mayOmitBody) {
            return findOmittedBody(in);
        }
        switch (state) {
            case HEAD -> {
                return readHead(in, nanos);
            }
            case REST -> pass(in.take(in.length()).length(), nanos);
            case BODY, CHUNK -> pass(in.take(Math.min(left, in.length())).length(), nanos);
            case CHUNK_SIZE, CHUNK_END, TRAILER -> {
                int length = in.fork()
                        .take(Math.min(in.length(), LONGEST_CHUNK_LINE))
                        .skip(searched)
                        .indexOf('\n');
                if (length < 0) {
                    MalformedException.unless(in.length() < LONGEST_CHUNK_LINE, "a wrong chunk");
                    searched = in.length();
                    return false;
                }
                readLine(in.take(searched + length + 1), nanos);
            }
        }
        return true;
    }

    private boolean findOmittedBody(Cursor in) {
        Head.Outcome outcome = head.read(in.fork(), searched);
        searched = in.length();
        if (outcome == Head.Outcome.READ) {
            finish(0);
        }
        mayOmitBody = outcome == Head.Outcome.INCOMPLETE;
        return !mayOmitBody;
    }

    private boolean readHead(Cursor in, long nanos) {
        if (in.peek(0) == '\r' || in.peek(0) == '\n') {
            in.skip(1);
            return true;
        }
        int preamble = ProxyHeader.length(in);
        if (preamble != 0) {
            in.skip(Math.max(0, preamble));
            return preamble > 0;
        }
        Head.Outcome outcome = head.read(in, searched);
        if (outcome == Head.Outcome.INCOMPLETE) {
            searched = in.length();
            return false;
        }
        if (outcome == Head.Outcome.FOREIGN) {
            in.skip(in.length());
            listener.lost(side, FOREIGN);
            return true;
        }
        long length = listener.head(side, head, nanos);
        left = length;
        state = length == CHUNKED ? State.CHUNK_SIZE : length == UNTIL_CLOSE ? State.REST : State.BODY;
        if (length == 0) {
            finish(nanos);
        }
        return true;
    }

    private void readLine(Cursor line, long nanos) {
        boolean isBlank = line.peek(0) == '\n' || (line.peek(0) == '\r' && line.length() == 2);
        if (state == State.CHUNK_SIZE) {
            int digits = 0;
            for (left = 0; digits < 15 && HexFormat.isHexDigit(line.peek(digits)); digits++) {
                left = 16 * left + HexFormat.fromHexDigit(line.peek(digits));
            }
            MalformedException.unless(digits > 0, "a wrong chunk");
            state = left == 0 ? State.TRAILER : State.CHUNK;
        } else if (state == State.CHUNK_END) {
            MalformedException.unless(isBlank, "a wrong chunk");
            state = State.CHUNK_SIZE;
        } else if (isBlank) {
            finish(nanos);
        }
    }

    private void pass(long length, long nanos) {
        bodyBytes = Math.min(Long.MAX_VALUE / 2, bodyBytes + length);
        left -= length;
        if (left == 0 && state == State.BODY) {
            finish(nanos);
        } else if (left == 0 && state == State.CHUNK) {
            state = State.CHUNK_END;
        }
    }

    private void finish(long nanos) {
        long bytes = bodyBytes;
        bodyBytes = 0;
        mayOmitBody = false;
        state = State.HEAD;
        listener.complete(side, bytes, nanos);
    }

    private void lose(@Nullable String reason) {
        listener.lost(side, reason);
        unread.clear();
        state = State.HEAD;
        mayOmitBody = false;
        searched = 0;
        bodyBytes = 0;
    }
}
