package io.tapscope.protocols.text;

import io.tapscope.protocols.state.Holds;
import io.tapscope.protocols.tcp.Connection;
import io.tapscope.protocols.tcp.Session;
import io.tapscope.protocols.tcp.TcpDecoder;
import io.tapscope.registry.protocol.Attributes;
import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.Protocol;
import io.tapscope.registry.protocol.Rows;
import java.util.ArrayDeque;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Pairs the requests and responses of an HTTP/1 connection, in their order. */
public final class Http implements Session, HttpReader.Listener {
    private static final Attributes COLUMNS = new Attributes();
    private static final int METHOD =
            COLUMNS.string("method", "The source is the client, and `time` is when its headers had come");
    private static final int URI = COLUMNS.string("uri", "As sent");
    private static final int VERSION = COLUMNS.string("version", "'1.0' or '1.1'");
    private static final int HOST = COLUMNS.string("host", "The Host header");
    private static final int USER_AGENT = COLUMNS.string("user_agent", "The User-Agent header");
    private static final int REFERER = COLUMNS.string("referer", "The Referer header");
    private static final int CONTENT_TYPE = COLUMNS.string("content_type", "That of the response");
    private static final int STATUS = COLUMNS.integer("status", 10, "Of the final response; NULL if none came");
    private static final int REQUEST_BYTES =
            COLUMNS.integer("request_bytes", 63, "Of its body, without the framing of chunks");
    private static final int RESPONSE_BYTES = COLUMNS.integer("response_bytes", 63, "The same of the response");
    private static final int WAIT_TIME = COLUMNS.integer(
            "wait_time", 63, "Nanoseconds from the request's end until the response's headers had come");
    private static final int RESPONSE_TIME =
            COLUMNS.integer("response_time", 63, "The same until its end; NULL if that was not seen");

    private static final int PATIENCE_SECONDS = 60;

    public static final Protocol PROTOCOL = Protocol.of(
            "HTTP", "HTTP/1 requests with their responses, on any port", TcpDecoder.WHERE, COLUMNS, rows -> {
                Head head = new Head("HTTP/1.");
                return new TcpDecoder(rows, PATIENCE_SECONDS, connection -> new Http(connection, head));
            });

    private static final int MOST_PIPELINED = 1000;
    private static final int EXCHANGE_BYTES = 160;

    private final Connection connection;
    private final HttpReader[] readers;
    /** Those that have no final response yet. */
    private final ArrayDeque<Exchange> unanswered = new ArrayDeque<>(1);
    /** Those that have no row yet. */
    private final ArrayDeque<Exchange> owed = new ArrayDeque<>(1);
    /** For each side, the one whose body it is sending. */
    private final @Nullable Exchange[] sending = new Exchange[2];

    /** For each side, whether it has sent something since the last request that belongs to no known exchange. */
    private final boolean[] strayed = new boolean[2];

    private boolean pipelines;
    /** Messages were lost among pipelined ones, and nothing tells how many. No later response is paired. */
    private boolean isAdrift;

    /** The start was missed, so a response may be to a request from before it. Rows wait for a sign of that. */
    private boolean isInDoubt;
    /** The time of the first response that was paired while in doubt. */
    private long doubtNanos = Holds.NONE;

    private boolean hasLeftHttp;
    private boolean hasMessages;
    private int textBytes;

    private static final class Exchange {
        final byte[] @Nullable [] texts = new byte[CONTENT_TYPE - METHOD + 1][];
        int side;
        boolean isHead;
        boolean isConnect;
        boolean awaitsLeave;
        long nanos;
        long status = -1;
        long requestBytes = -1;
        long responseBytes = -1;
        long sentNanos = -1;
        long answeredNanos = -1;
        long doneNanos = -1;
    }

    private Http(Connection connection, Head head) {
        this.connection = connection;
        isInDoubt = connection.client() < 0;
        readers = new HttpReader[] {new HttpReader(this, 0, head), new HttpReader(this, 1, head)};
    }

    @Override
    public void data(int side, Cursor bytes, long nanos) {
        readers[side].data(bytes, nanos);
    }

    @Override
    public void gap(int side, long length, long nanos) {
        readers[side].gap(length, nanos);
    }

    @Override
    public void end(int side, long nanos) {
        readers[side].end(nanos);
    }

    @Override
    public long head(int side, Head head, long nanos) {
        hasMessages = true;
        if (strayed[1 - side]) {
            readers[1 - side].dropUnfinishedHead();
        }
        Cursor coding = head.header("transfer-encoding");
        long stated = Head.number(head.header("content-length"));
        long length = coding != null && coding.text().toLowerCase(Locale.ROOT).endsWith("chunked")
                ? HttpReader.CHUNKED
                : stated >= 0 ? stated : head.status() == 0 ? 0 : HttpReader.UNTIL_CLOSE;
        if (head.status() != 0) {
            return response(side, head, length, nanos);
        }
        request(side, head, nanos).awaitsLeave = length != 0 && head.header("expect") != null;
        return length;
    }

    @Override
    public void complete(int side, long bodyBytes, long nanos) {
        Exchange exchange = sending[side];
        sending[side] = null;
        if (exchange == null) {
            return;
        }
        if (exchange.side == side) {
            exchange.requestBytes = bodyBytes;
            exchange.sentNanos = nanos;
        } else {
            exchange.responseBytes = bodyBytes;
            exchange.doneNanos = nanos;
        }
        if (owed.size() > MOST_PIPELINED) {
            settle();
        }
        reportFinished();
    }

    @Override
    public void lost(int side, @Nullable String reason) {
        boolean isOtherProtocol = !hasMessages && HttpReader.FOREIGN.equals(reason);
        if (isOtherProtocol) {
            if (connection.isWhole(side) && connection.client() == side) {
                connection.ignore();
            }
            return;
        }
        if (reason != null && connection.isWhole(side) && !strayed[side] && !hasLeftHttp) {
            connection.rows().countMalformed(reason);
        }
        // Whole messages may be missing, so the order no longer pairs those that are open.
        giveUp(Holds.NONE);
        unanswered.clear();
        sending[side] = null;
        strayed[side] = true;
        hasMessages |= reason != null;
    }

    @Override
    public long owedNanos() {
        return owed.isEmpty() ? Holds.NONE : owed.element().nanos;
    }

    @Override
    public void giveUp(long beforeNanos) {
        if (doubtNanos != Holds.NONE && owedNanos() < beforeNanos) {
            settle();
        }
        while (owedNanos() < beforeNanos) {
            report();
        }
    }

    @Override
    public long doubtNanos() {
        return doubtNanos;
    }

    @Override
    public void settle() {
        isInDoubt = false;
        doubtNanos = Holds.NONE;
        reportFinished();
    }

    @Override
    public boolean isIdle() {
        // A new session would doubt again what this one has settled.
        return (isInDoubt || connection.client() >= 0)
                && !pipelines
                && !strayed[0]
                && !strayed[1]
                && owed.isEmpty()
                && unanswered.isEmpty()
                && readers[0].isIdle()
                && readers[1].isIdle();
    }

    @Override
    public int heapBytes() {
        return 300
                + textBytes
                + EXCHANGE_BYTES * Math.max(owed.size(), unanswered.size())
                + readers[0].heapBytes()
                + readers[1].heapBytes();
    }

    private Exchange request(int side, Head head, long nanos) {
        if (unanswered.size() == MOST_PIPELINED) {
            connection.rows().countGivenUp();
            lost(side, null);
        }
        checkOrder(side);
        Exchange exchange = new Exchange();
        exchange.side = side;
        exchange.nanos = nanos;
        String method = head.method().text();
        exchange.isHead = method.equals("HEAD");
        exchange.isConnect = method.equals("CONNECT");
        keep(exchange, METHOD, head.method());
        keep(exchange, URI, head.uri());
        keep(exchange, VERSION, head.version());
        keepHeader(exchange, HOST, head, "host");
        keepHeader(exchange, USER_AGENT, head, "user-agent");
        keepHeader(exchange, REFERER, head, "referer");
        if (!isAdrift) {
            unanswered.add(exchange);
        }
        owed.add(exchange);
        sending[side] = exchange;
        return exchange;
    }

    /** A client that waits for each response is back in step with its next request, whatever was lost. */
    private void checkOrder(int client) {
        pipelines |= !unanswered.isEmpty() || (strayed[client] && !strayed[1 - client]);
        if (pipelines && !isAdrift && (strayed[0] || strayed[1])) {
            drift();
        } else if (pipelines && doubtNanos != Holds.NONE) {
            retract(1 - client);
        }
        strayed[0] = false;
        strayed[1] = false;
    }

    private void drift() {
        isAdrift = true;
        connection.rows().countMalformed("pipelined messages are missing");
    }

    /** The client pipelines, so the responses that were paired in doubt may be to earlier requests. */
    private void retract(int server) {
        if (isAdrift || connection.mayBeOutOfTurn()) {
            return;
        }
        for (Exchange exchange : owed) {
            byte[] type = exchange.texts[CONTENT_TYPE - METHOD];
            textBytes -= type == null ? 0 : type.length;
            exchange.texts[CONTENT_TYPE - METHOD] = null;
            exchange.status = exchange.responseBytes = exchange.answeredNanos = exchange.doneNanos = -1;
        }
        unanswered.clear();
        sending[server] = null;
        pipelines = true;
        drift();
        settle();
    }

    private long response(int side, Head head, long length, long nanos) {
        int status = head.status();
        // A server may say 408 unasked, before it closes an idle connection.
        boolean isSurplus = doubtNanos != Holds.NONE && unanswered.isEmpty() && status != 408;
        if (isInDoubt && (pipelines || isSurplus)) {
            retract(side);
        }
        Exchange exchange = unanswered.isEmpty() || unanswered.element().side == side ? null : unanswered.element();
        if (status < 200 && status != 101) {
            if (exchange != null) {
                exchange.awaitsLeave &= status != 100;
            }
            return 0;
        }
        strayed[side] |= exchange == null;
        boolean leavesHttp = status == 101 || (exchange != null && exchange.isConnect && status < 300);
        if (leavesHttp) {
            connection.ignore();
            hasLeftHttp = true;
        }
        if (exchange != null) {
            unanswered.remove();
            if (exchange.awaitsLeave && exchange.equals(sending[1 - side])) {
                readers[1 - side].excuseBody();
            }
            doubtNanos = isInDoubt ? Math.min(doubtNanos, nanos) : doubtNanos;
            exchange.status = status;
            exchange.answeredNanos = nanos;
            if (owed.contains(exchange)) {
                keepHeader(exchange, CONTENT_TYPE, head, "content-type");
            }
        }
        sending[side] = exchange;
        return leavesHttp || status == 204 || status == 304 || (exchange != null && exchange.isHead) ? 0 : length;
    }

    private void keepHeader(Exchange exchange, int column, Head head, String name) {
        if (connection.rows().wants(column)) {
            keep(exchange, column, head.header(name));
        }
    }

    private void keep(Exchange exchange, int column, @Nullable Cursor text) {
        if (text != null && connection.rows().wants(column)) {
            exchange.texts[column - METHOD] = text.copy();
            textBytes += text.length();
        }
    }

    private void reportFinished() {
        while (doubtNanos == Holds.NONE
                && !owed.isEmpty()
                && owed.element().sentNanos >= 0
                && (owed.element().doneNanos >= 0 || isAdrift)) {
            report();
        }
    }

    /** Gives the row of the oldest exchange that is owed. */
    private void report() {
        Exchange exchange = owed.remove();
        int client = exchange.side;
        Rows row = connection.begin(client, exchange.nanos);
        for (int i = 0; i < exchange.texts.length; i++) {
            byte[] text = exchange.texts[i];
            if (text != null) {
                row.set(METHOD + i, Cursor.of(text));
                textBytes -= text.length;
                exchange.texts[i] = null;
            }
        }
        row.setIfKnown(STATUS, exchange.status)
                .setIfKnown(
                        REQUEST_BYTES,
                        exchange.equals(sending[client]) ? readers[client].bodyBytes() : exchange.requestBytes)
                .setIfKnown(
                        RESPONSE_BYTES,
                        exchange.equals(sending[1 - client]) ? readers[1 - client].bodyBytes() : exchange.responseBytes)
                .setIfKnown(WAIT_TIME, since(exchange, exchange.answeredNanos))
                .setIfKnown(RESPONSE_TIME, since(exchange, exchange.doneNanos))
                .end();
    }

    private static long since(Exchange exchange, long nanos) {
        return nanos < 0 ? -1 : Math.max(0, nanos - Math.max(exchange.nanos, exchange.sentNanos));
    }
}
