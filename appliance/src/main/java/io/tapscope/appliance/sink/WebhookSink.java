package io.tapscope.appliance.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.tapscope.appliance.output.Format;
import io.tapscope.appliance.output.RowSink;
import io.tapscope.appliance.report.Words;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.rts.sink.Ledger;
import io.tapscope.rts.sink.Sink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Posts each batch of rows as a JSON object, with a {@code text} that chat services show. */
final class WebhookSink implements Sink {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
    private static final int LINES_OF_TEXT = 10;
    private static final int LONGEST_LINE = 180;

    /** What would mention people, make a link or end the code block in a chat message. */
    private static final Pattern MARKUP = Pattern.compile("[<>&@`]");

    /** These say nothing against the message. */
    private static final Set<Integer> BUSY = Set.of(408, 429, 502, 503, 504);

    private final URI address;
    private final Subject subject;
    private final long tries;
    private @Nullable HttpClient client;
    private @Nullable Ledger ledger;

    WebhookSink(URI address, SinkText text, Subject subject) {
        this.address = address;
        this.subject = subject;
        tries = text.count("tries", 5, 10);
    }

    @Override
    public void open(Ledger progress) {
        ledger = progress;
        client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .connectTimeout(TIMEOUT)
                .build();
    }

    /** Rows that the receiver refuses are given up, or they would hold back all later ones. Otherwise they wait. */
    @Override
    public void write(TupleBatch rows, long position, long clockNanos) throws IOException, InterruptedException {
        Ledger progress = requireNonNull(ledger);
        HttpRequest.Builder request = HttpRequest.newBuilder(address)
                .timeout(TIMEOUT)
                .header("Content-Type", "application/json")
                .header("Idempotency-Key", progress.id() + "-" + position)
                .POST(HttpRequest.BodyPublishers.ofString(message(rows, position)));
        if (address.getUserInfo() != null) {
            // The client would drop it without a word.
            String user = address.getUserInfo() + (address.getUserInfo().contains(":") ? "" : ":");
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(user.getBytes(UTF_8)));
        }
        int status = post(request.build());
        if (status / 100 != 2) {
            if (BUSY.contains(status)) {
                throw new IOException("the receiver answers with status " + status);
            }
            progress.lose(rows.size(), "the receiver refuses them with status " + status);
        }
        progress.acknowledge(position + rows.size());
    }

    @Override
    public void close() {
        if (client != null) {
            client.shutdownNow();
            client = null;
        }
    }

    /** The status of the first success or of the last try. */
    private int post(HttpRequest request) throws IOException, InterruptedException {
        for (int attempt = 1; ; attempt++) {
            try {
                // The body is not read, since it could go on for ever.
                HttpResponse<InputStream> answer =
                        requireNonNull(client).send(request, HttpResponse.BodyHandlers.ofInputStream());
                answer.body().close();
                if (answer.statusCode() / 100 == 2 || attempt == tries) {
                    return answer.statusCode();
                }
            } catch (IOException absent) {
                if (attempt == tries) {
                    String cause = Objects.requireNonNullElse(absent.getMessage(), "no connection");
                    throw new IOException("the receiver does not answer: " + cause, absent);
                }
            }
            Thread.sleep(FIRST_PAUSE.multipliedBy(1L << (attempt - 1)));
        }
    }

    private String message(TupleBatch batch, long position) {
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        RowSink json = Format.JSON.sink(subject.schema(), lines);
        json.accept(batch);
        json.flush();
        JsonArray rows = new JsonArray();
        lines.toString(UTF_8).lines().map(JsonParser::parseString).forEach(rows::add);
        String shown = rows.asList().stream()
                .limit(LINES_OF_TEXT)
                .map(WebhookSink::line)
                .collect(joining("\n"));
        JsonObject message = new JsonObject();
        message.addProperty(
                "text", subject.query() + ": " + Words.counted(rows.size(), "row") + "\n```\n" + shown + "\n```");
        message.addProperty("query", subject.query());
        message.addProperty("position", position);
        message.add("rows", rows);
        return message.toString();
    }

    private static String line(JsonElement row) {
        String cells = row.getAsJsonObject().entrySet().stream()
                .map(cell -> cell.getKey() + "="
                        + (cell.getValue().isJsonNull() ? "" : cell.getValue().getAsString()))
                .collect(joining(" "));
        String line = MARKUP.matcher(cells)
                .replaceAll(
                        markup -> "\\\\x" + Integer.toHexString(markup.group().charAt(0)));
        return line.codePointCount(0, line.length()) <= LONGEST_LINE
                ? line
                : line.substring(0, line.offsetByCodePoints(0, LONGEST_LINE)) + "...";
    }
}
