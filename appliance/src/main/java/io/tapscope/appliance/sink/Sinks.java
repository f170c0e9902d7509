package io.tapscope.appliance.sink;

import io.tapscope.appliance.output.Format;
import io.tapscope.codegen.parse.Suggestions;
import io.tapscope.rts.Server;
import io.tapscope.rts.sink.Sink;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Makes each kind of sink of its declaration. */
public final class Sinks implements Sink.Factory {
    private static final List<String> KINDS =
            List.of("csv", "json", "parquet", "pcap", "webhook", "ipfix", "kafka", "cluster", "prometheus");

    private final Destinations destinations;
    private final @Nullable Gauges gauges;

    private final @Nullable Future<Server> server;

    /** The {@code gauges} are null if nothing serves metrics, and the {@code server} in a run. */
    public Sinks(Destinations destinations, @Nullable Gauges gauges, @Nullable Future<Server> server) {
        this.server = server;
        this.destinations = destinations;
        this.gauges = gauges;
    }

    @Override
    public Sink make(String declaration, Sink.Subject subject) {
        SinkText text = new SinkText(declaration);
        Sink sink = switch (text.kind) {
            case "csv", "json", "parquet", "pcap" ->
                new FileSink(
                        Format.valueOf(text.kind.toUpperCase(Locale.ROOT)),
                        destinations.directory(text.destination),
                        text,
                        subject,
                        server == null);
            case "webhook" ->
                new WebhookSink(destinations.address(text.destination, "https://HOST/PATH"), text, subject);
            case "ipfix" -> new IpfixSink(destinations.address(text.destination, "udp://HOST:PORT"), text, subject);
            case "kafka" -> new KafkaSink(destinations.kafka(text.destination), text, subject);
            case "cluster" -> new ClusterSink(destinations.kafka(text.destination), text, subject, server);
            case "prometheus" -> {
                if (gauges == null || !text.destination.isEmpty()) {
                    throw new IllegalArgumentException(
                            "a prometheus sink has no destination: Prometheus fetches it from 'serve --http'");
                }
                yield new GaugeSink(gauges, text, subject);
            }
            default ->
                throw new IllegalArgumentException("there is no sink of the kind '" + text.kind + "'"
                        + Suggestions.remedy(text.kind, KINDS, "the kinds are " + String.join(", ", KINDS)));
        };
        text.requireNoOthers();
        return sink;
    }

    /** A tap's messages carry its name, so they are of no use to a sink with another. */
    @Override
    public String targetOf(String declaration) {
        return isCluster(declaration)
                ? declaration
                : declaration.split(",", 2)[0].replaceAll("\\s|:\\s*$", "").toLowerCase(Locale.ROOT);
    }

    @Override
    public void requireCompatible(List<String> declarations) {
        if (declarations.stream()
                        .map(this::targetOf)
                        .filter("prometheus"::equals)
                        .count()
                > 1) {
            throw new IllegalArgumentException("a query has one prometheus sink at most; remove the others");
        }
    }

    @Override
    public boolean isCluster(String declaration) {
        return declaration.strip().matches("(?is)cluster\\s*([:,].*)?");
    }
}
