package io.tapscope.protocols.text;

import io.tapscope.capture.feed.ByteSearch;
import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.MalformedException;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/** The start line and the headers of one message. Its parts are valid as long as the bytes that it read. */
final class Head {
    static final int MOST_BYTES = 64 << 10;
    private static final int LONGEST_METHOD = 24;

    private final String[] protocols;
    private final IntArrayList lineStarts = new IntArrayList();
    private byte[] bytes = {};
    private int end;
    private int firstSpace;
    private int lastSpace;
    private int status;

    enum Outcome {
        READ,
        INCOMPLETE,
        /** These bytes start no message of the protocol. */
        FOREIGN
    }

    /** Each protocol is how a version starts, as in {@code HTTP/1.}. */
    Head(String... protocols) {
        this.protocols = protocols;
    }

    /** Passes over a whole head. An earlier call found no end in the first {@code searched} bytes. */
    Outcome read(Cursor in, int searched) {
        if (!mayStart(in)) {
            return Outcome.FOREIGN;
        }
        bytes = in.array();
        int limit = in.from() + Math.min(in.length(), MOST_BYTES);
        if (searched > 0 && in.length() < MOST_BYTES && findLines(in.from() + Math.max(0, searched - 2), limit) < 0) {
            return Outcome.INCOMPLETE;
        }
        end = findLines(in.from(), limit);
        if (end < 0 && in.length() < MOST_BYTES) {
            return Outcome.INCOMPLETE;
        }
        if (lineStarts.size() == 1 || !readStartLine()) {
            return Outcome.FOREIGN;
        }
        MalformedException.unless(end >= 0, "a head is too long");
        in.skip(end - in.from());
        return Outcome.READ;
    }

    /** 0 for a request. */
    int status() {
        return status;
    }

    Cursor method() {
        return new Cursor(bytes, lineStarts.getInt(0), firstSpace);
    }

    Cursor uri() {
        return new Cursor(bytes, firstSpace + 1, lastSpace);
    }

    /** Of a request, as in {@code 1.1}. */
    Cursor version() {
        return new Cursor(bytes, ByteSearch.indexOf(bytes, lastSpace, lineEnd(0), '/') + 1, lineEnd(0));
    }

    /** The value of the first header with this name, which is given in lower case. */
    @Nullable
    Cursor header(String name) {
        for (int line = 1; line < lineStarts.size() - 1; line++) {
            int at = lineStarts.getInt(line) + name.length();
            if (at < end && (bytes[at] == ':' || bytes[at] == ' ') && isNamed(lineStarts.getInt(line), name)) {
                int to = lineEnd(line);
                at = skipSpaces(at, to);
                if (bytes[at] == ':') {
                    return new Cursor(bytes, skipSpaces(at + 1, to), Math.max(to, at + 1));
                }
            }
        }
        return null;
    }

    /** The decimal number that a value starts with; -1 if there is none. */
    static long number(@Nullable Cursor value) {
        long number = -1;
        for (int i = 0; value != null && value.peek(i) >= '0' && value.peek(i) <= '9'; i++) {
            number = i == 18
                    ? Long.MAX_VALUE / 2
                    : Math.min(Long.MAX_VALUE / 20, Math.max(0, number)) * 10 + value.peek(i) - '0';
        }
        return number;
    }

    private boolean mayStart(Cursor in) {
        int length = 0;
        while (length <= LONGEST_METHOD
                && ((in.peek(length) >= 'A' && in.peek(length) <= 'Z')
                        || (length > 0 && (in.peek(length) == '-' || in.peek(length) == '_')))) {
            length++;
        }
        int next = in.peek(length);
        boolean isVersion = false;
        for (int i = 0; next == '/' && i < protocols.length; i++) {
            isVersion |= length == protocols[i].indexOf('/');
        }
        return length <= LONGEST_METHOD && (next < 0 || (length > 0 && next == ' ') || isVersion);
    }

    /** Notes where lines start, up to an empty one. Returns the end of that, or -1. */
    private int findLines(int from, int limit) {
        lineStarts.clear();
        lineStarts.addInt(from);
        for (int at = ByteSearch.indexOf(bytes, from, limit, '\n');
                at < limit;
                at = ByteSearch.indexOf(bytes, at + 1, limit, '\n')) {
            lineStarts.addInt(at + 1);
            int next = at + 1 < limit && bytes[at + 1] == '\r' ? at + 2 : at + 1;
            if (next < limit && bytes[next] == '\n') {
                return next + 1;
            }
        }
        return -1;
    }

    private boolean readStartLine() {
        int from = lineStarts.getInt(0);
        int to = lineEnd(0);
        firstSpace = ByteSearch.indexOf(bytes, from, to, ' ');
        lastSpace = to - 1;
        while (lastSpace > firstSpace && bytes[lastSpace] != ' ') {
            lastSpace--;
        }
        if (firstSpace < to && namesProtocol(from, to)) {
            long code = number(new Cursor(bytes, skipSpaces(firstSpace, to), to));
            status = (int) code;
            return code >= 100 && code <= 999;
        }
        status = 0;
        return lastSpace > firstSpace && namesProtocol(lastSpace + 1, to);
    }

    private boolean namesProtocol(int from, int to) {
        for (String protocol : protocols) {
            if (names(protocol, from, to)) {
                return true;
            }
        }
        return false;
    }

    private boolean names(String protocol, int from, int to) {
        for (int i = 0; i < protocol.length(); i++) {
            if (from + i >= to || bytes[from + i] != protocol.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private boolean isNamed(int from, String name) {
        for (int i = 0; i < name.length(); i++) {
            if ((bytes[from + i] | 0x20) != name.charAt(i) || bytes[from + i] < '-') {
                return false;
            }
        }
        return true;
    }

    /** Before its line end and any spaces. */
    private int lineEnd(int line) {
        int to = lineStarts.getInt(line + 1);
        while (to > lineStarts.getInt(line) && (bytes[to - 1] & 0xff) <= ' ') {
            to--;
        }
        return to;
    }

    private int skipSpaces(int from, int to) {
        int at = from;
        while (at < to && (bytes[at] == ' ' || bytes[at] == '\t')) {
            at++;
        }
        return at;
    }
}
