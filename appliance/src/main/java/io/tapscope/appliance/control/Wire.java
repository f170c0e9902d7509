package io.tapscope.appliance.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.Arrays;

/**
 * The control protocol. Each way it is a series of frames: a byte for the kind, a big-endian length and that many
 * bytes. A client sends one request, as JSON; the server answers, and ends with {@link #DONE}.
 */
final class Wire implements Reply, AutoCloseable {

    private static final int VERSION = 1;
    private static final int REQUEST = '?';
    private static final int TEXT = 't';
    private static final int ROWS = 'r';
    private static final int GAP = 'g';
    private static final int WRONG_USE = 'u';
    private static final int FAILURE = 'f';
    private static final int DONE = '.';
    private static final Gson GSON = new Gson();

    private final SocketChannel channel;
    private final DataInputStream in;

    Wire(SocketChannel channel) {
        this.channel = channel;
        in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel)));
    }

    void send(Request request) throws IOException {
        JsonObject json = GSON.toJsonTree(request).getAsJsonObject();
        json.addProperty("version", VERSION);
        json.addProperty("command", request.getClass().getSimpleName());
        byte[] bytes = GSON.toJson(json).getBytes(UTF_8);
        RequestLimits.requireSize(bytes.length);
        write(REQUEST, ByteBuffer.wrap(bytes));
    }

    /** Throws an {@link IllegalArgumentException} if what comes is no request of this version. */
    Request receiveRequest() throws IOException {
        if (in.readByte() != REQUEST) {
            throw new IllegalArgumentException("this is not a request");
        }
        String text = new String(in.readNBytes(RequestLimits.requireSize(in.readInt())), UTF_8);
        try {
            RequestLimits.requireFewValues(text);
        } catch (IOException malformed) {
            throw new IllegalArgumentException("this request is malformed", malformed);
        }
        try {
            JsonObject json = GSON.fromJson(text, JsonObject.class);
            for (Class<?> kind : Request.class.getPermittedSubclasses()) {
                if (json.get("version").getAsInt() == VERSION
                        && kind.getSimpleName().equals(json.get("command").getAsString())) {
                    return Members.requireAll((Request) GSON.fromJson(json, kind));
                }
            }
        } catch (RuntimeException malformed) {
            throw new IllegalArgumentException("this request is malformed", malformed);
        }
        throw new IllegalArgumentException("the server is of another version than this command; restart it");
    }

    /** Passes the server's frames on, up to its last. */
    void receiveAnswer(Reply reply) throws IOException {
        while (true) {
            int kind;
            byte[] body;
            try {
                kind = in.readByte();
                body = new byte[in.readInt()];
                in.readFully(body);
            } catch (IOException gone) {
                throw new IOException("the server went away", gone);
            }
            switch (kind) {
                case TEXT -> reply.text(new String(body, UTF_8));
                case ROWS ->
                    reply.rows(
                            Arrays.copyOfRange(body, Long.BYTES, body.length),
                            ByteBuffer.wrap(body).getLong());
                case GAP -> reply.gap(new String(body, UTF_8));
                case WRONG_USE, FAILURE -> {
                    reply.error(new String(body, UTF_8), kind == WRONG_USE);
                    return;
                }
                default -> {
                    return;
                }
            }
        }
    }

    @Override
    public void text(String text) throws IOException {
        write(TEXT, UTF_8.encode(text));
    }

    @Override
    public void rows(byte[] lines, long nextPosition) throws IOException {
        write(
                ROWS,
                ByteBuffer.allocate(Long.BYTES + lines.length)
                        .putLong(nextPosition)
                        .put(lines)
                        .flip());
    }

    @Override
    public void gap(String message) throws IOException {
        write(GAP, UTF_8.encode(message));
    }

    @Override
    public void error(String message, boolean wrongUse) throws IOException {
        write(wrongUse ? WRONG_USE : FAILURE, UTF_8.encode(message));
    }

    @Override
    public void done() throws IOException {
        write(DONE, ByteBuffer.allocate(0));
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private void write(int kind, ByteBuffer body) throws IOException {
        ByteBuffer[] frame = {
            ByteBuffer.allocate(5).put((byte) kind).putInt(body.remaining()).flip(), body
        };
        while (frame[0].hasRemaining() || body.hasRemaining()) {
            channel.write(frame);
        }
    }
}
