package io.tapscope.appliance.http;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_CREATED;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_NO_CONTENT;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.sun.net.httpserver.HttpExchange;
import io.tapscope.appliance.control.Reply;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Gathers an answer, so that its status can tell whether all went well. */
final class WholeReply implements Reply {
    static final String JSON = "application/json";

    private static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();

    private final HttpExchange exchange;
    private final int status;
    private final String type;
    private final UnaryOperator<String> form;
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();

    private WholeReply(HttpExchange exchange, int status, String type, UnaryOperator<String> form) {
        this.exchange = exchange;
        this.status = status;
        this.type = type;
        this.form = form;
    }

    static Reply ofObject(HttpExchange exchange) {
        return new WholeReply(exchange, HTTP_OK, JSON, text -> text);
    }

    /** The objects on the answer's lines, as an array. */
    static Reply ofObjects(HttpExchange exchange) {
        return new WholeReply(
                exchange, HTTP_OK, JSON, text -> text.lines().collect(Collectors.joining(",\n", "[", "]\n")));
    }

    static Reply ofNames(HttpExchange exchange) {
        return new WholeReply(
                exchange,
                HTTP_CREATED,
                JSON,
                text -> GSON.toJson(Map.of("names", text.lines().toList())) + "\n");
    }

    static Reply ofCsv(HttpExchange exchange) {
        return new WholeReply(exchange, HTTP_OK, "text/csv", text -> text);
    }

    static Reply ofMetrics(HttpExchange exchange) {
        return new WholeReply(exchange, HTTP_OK, "text/plain; version=0.0.4", text -> text);
    }

    static Reply ofNothing(HttpExchange exchange) {
        return new WholeReply(exchange, HTTP_NO_CONTENT, JSON, _ -> "");
    }

    static void send(HttpExchange exchange, int status, String type, String text) throws IOException {
        byte[] bytes = (exchange.getRequestMethod().equals("HEAD") ? "" : text).getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", type + "; charset=utf-8");
        exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
        if (bytes.length > 0) {
            exchange.getResponseBody().write(bytes);
        }
    }

    static void sendError(HttpExchange exchange, String message, boolean wrongUse) throws IOException {
        send(exchange, wrongUse ? HTTP_BAD_REQUEST : HTTP_INTERNAL_ERROR, JSON, problem(message) + "\n");
    }

    /** On one line. */
    static String problem(String message) {
        return GSON.toJson(Map.of("error", message));
    }

    @Override
    public void text(String text) {
        body.writeBytes(text.getBytes(UTF_8));
    }

    @Override
    public void rows(byte[] lines, long nextPosition) {
        body.writeBytes(lines);
    }

    @Override
    public void gap(String message) throws IOException {
        throw new IOException(message);
    }

    @Override
    public void error(String message, boolean wrongUse) throws IOException {
        sendError(exchange, message, wrongUse);
    }

    @Override
    public void done() throws IOException {
        send(exchange, status, type, form.apply(body.toString(UTF_8)));
    }
}
