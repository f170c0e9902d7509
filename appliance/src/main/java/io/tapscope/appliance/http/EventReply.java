package io.tapscope.appliance.http;

import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import io.tapscope.appliance.control.Reply;
import java.io.IOException;
import java.util.List;

/** Rows as server-sent events. The id of each is the position of the next, which is where a client goes on. */
final class EventReply implements Reply {
    private final HttpExchange exchange;
    private boolean hasBegun;

    EventReply(HttpExchange exchange) {
        this.exchange = exchange;
    }

    @Override
    public void text(String text) {
        throw new IllegalStateException("a subscription has only rows");
    }

    /** With no rows, an id alone tells the position, and shows whether the client is still there. */
    @Override
    public void rows(byte[] lines, long nextPosition) throws IOException {
        List<String> rows = new String(lines, UTF_8).lines().toList();
        StringBuilder events = new StringBuilder(rows.isEmpty() ? "id: " + nextPosition + "\n\n" : "");
        for (int i = 0; i < rows.size(); i++) {
            events.append("id: ")
                    .append(nextPosition - rows.size() + i + 1)
                    .append("\ndata: ")
                    .append(rows.get(i))
                    .append("\n\n");
        }
        send(events.toString());
    }

    @Override
    public void gap(String message) throws IOException {
        send("event: gap\ndata: " + WholeReply.problem(message) + "\n\n");
    }

    @Override
    public void error(String message, boolean wrongUse) throws IOException {
        if (hasBegun) {
            send("event: failure\ndata: " + WholeReply.problem(message) + "\n\n");
        } else {
            WholeReply.sendError(exchange, message, wrongUse);
        }
    }

    @Override
    public void done() throws IOException {
        send("event: end\ndata: {}\n\n");
    }

    private void send(String events) throws IOException {
        if (!hasBegun) {
            hasBegun = true;
            exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
            exchange.sendResponseHeaders(HTTP_OK, 0);
        }
        exchange.getResponseBody().write(events.getBytes(UTF_8));
        exchange.getResponseBody().flush();
    }
}
