package io.tapscope.protocols.text;

import io.tapscope.protocols.state.Unread;
import io.tapscope.protocols.tcp.Connection;
import io.tapscope.protocols.tcp.Session;
import io.tapscope.registry.protocol.Cursor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;

/** Cuts the bytes of a connection into the messages of SIP or RTSP. */
final class SignallingSession implements Session {
    private static final int LONGEST_BODY = 64 << 10;
    private static final int MOST_ASKED = 16;

    private final Connection connection;
    private final Head head;
    private final Consumer<Signalling.Message> reader;
    private final Half[] halves = {new Half(), new Half()};
    /** The methods of the last requests, by their CSeq. */
    private final LinkedHashMap<Long, String> asked = new LinkedHashMap<>();

    private List<Media> described = List.of();
    private boolean hasMessages;

    private static final class Half {
        final Unread unread = new Unread();
        long skipped;
        int searched;
        /** The length of a message whose body has not all come. */
        long awaited;
    }

    SignallingSession(Connection connection, Head head, Consumer<Signalling.Message> reader) {
        this.connection = connection;
        this.head = head;
        this.reader = reader;
    }

    @Override
    public void data(int side, Cursor bytes, long nanos) {
        Half half = halves[side];
        Cursor in = half.unread.with(bytes);
        while (!in.isEmpty() && in.length() >= half.awaited && step(side, in, nanos)) {
            half.searched = 0;
            half.awaited = 0;
        }
        half.unread.keep(in);
    }

    @Override
    public void gap(int side, long length, long nanos) {
        long skipped = halves[side].skipped;
        halves[side] = new Half();
        halves[side].skipped = Math.max(0, skipped - length);
    }

    @Override
    public boolean isIdle() {
        return !hasMessages && halves[0].unread.size() + halves[1].unread.size() == 0;
    }

    @Override
    public int heapBytes() {
        return 300
                + 100 * asked.size()
                + 2000 * described.size()
                + halves[0].unread.heapBytes()
                + halves[1].unread.heapBytes();
    }

    /** Returns false if it needs more bytes. */
    private boolean step(int side, Cursor in, long nanos) {
        Half half = halves[side];
        if (half.skipped > 0 || in.peek(0) == '\r' || in.peek(0) == '\n') {
            long count = Math.clamp(half.skipped, 1, in.length());
            half.skipped = Math.max(0, half.skipped - count);
            in.skip(count);
            return true;
        }
        // RTSP can carry the media between its messages.
        if (in.peek(0) == '$' && hasMessages) {
            half.skipped = in.length() < 4 ? 0 : 4 + in.fork().skip(2).u16();
            return in.length() >= 4;
        }
        Cursor after = in.fork();
        Head.Outcome outcome = head.read(after, half.searched);
        half.searched = outcome == Head.Outcome.INCOMPLETE ? in.length() : 0;
        if (outcome == Head.Outcome.FOREIGN) {
            foreign(side);
            in.skip(in.length());
        }
        return outcome == Head.Outcome.FOREIGN || (outcome == Head.Outcome.READ && message(side, in, after, nanos));
    }

    private boolean message(int side, Cursor in, Cursor after, long nanos) {
        long length = Math.max(0, Math.max(Head.number(head.header("content-length")), Head.number(head.header("l"))));
        long kept = length > LONGEST_BODY ? 0 : length;
        if (kept > after.length()) {
            halves[side].awaited = after.from() - in.from() + kept;
            return false;
        }
        hasMessages = true;
        List<Media> media = Media.described(after.take(kept));
        described = media.isEmpty() ? described : media;
        long sequence = Head.number(head.header("cseq"));
        if (head.status() == 0 && asked.put(sequence, head.method().text()) == null && asked.size() > MOST_ASKED) {
            asked.pollFirstEntry();
        }
        reader.accept(new Signalling.Message(
                connection.packet(), side == 1, nanos, head, media, asked.get(sequence), described));
        in.skip(after.from() - in.from());
        halves[side].skipped = length - kept;
        return true;
    }

    private void foreign(int side) {
        if (connection.isWhole(side) && hasMessages) {
            connection.rows().countMalformed("no start line");
        } else if (connection.isWhole(side) && connection.client() == side) {
            connection.ignore();
        }
    }
}
