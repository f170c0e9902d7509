package io.tapscope.appliance.cli;

import io.tapscope.capture.decode.PacketRecord;
import io.tapscope.capture.field.Field;
import io.tapscope.capture.field.Fields;
import io.tapscope.capture.field.PacketStream;
import io.tapscope.capture.field.Tally;
import io.tapscope.codegen.parse.Suggestions;
import io.tapscope.registry.protocol.Protocol;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Type;
import io.tapscope.rts.Queries;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** {@code tapscope fields}. */
final class FieldsCommand implements Subcommand {
    private static final String TALLIES = "CaptureStats";

    @Override
    public String name() {
        return "fields";
    }

    @Override
    public String summary() {
        return "List the packet streams and their fields";
    }

    @Override
    public String synopsis() {
        return "[STREAM]";
    }

    @Override
    public List<Flag> flags() {
        return List.of();
    }

    @Override
    public int execute(Arguments arguments, Console console) throws IOException {
        if (arguments.operands().stream().anyMatch(TALLIES::equalsIgnoreCase)) {
            console.print(tallies());
            return ExitStatus.SUCCESS;
        }
        List<Protocol> protocols = new Queries().protocols();
        for (Protocol protocol : protocols) {
            if (arguments.operands().stream().anyMatch(protocol.name()::equalsIgnoreCase)) {
                console.print(columns(protocol));
                return ExitStatus.SUCCESS;
            }
        }
        List<PacketStream> streams =
                arguments.operands().stream().map(FieldsCommand::stream).toList();
        StringBuilder text = new StringBuilder("Streams\n");
        for (PacketStream stream : streams.isEmpty() ? PacketStream.ALL : streams) {
            text.append(String.format("  %-9s%s\n", stream.name(), stream.description()));
        }
        text.append(
                streams.isEmpty()
                        ? "'tapscope fields " + TALLIES + "' describes the stream of what capture saw and lost.\n"
                        : "");
        if (streams.isEmpty()) {
            text.append("\nStreams with columns of their own, which 'tapscope fields NAME' lists\n");
            protocols.forEach(
                    protocol -> text.append(String.format("  %-11s%s\n", protocol.name(), protocol.description())));
        }
        text.append("\nFields, the same in every stream of packets. One that a frame lacks is NULL.\n");
        for (Field field : Fields.columns()) {
            String order = field.column().ordering().isOrdered() ? ", increasing" : "";
            String description = field.inner()
                    ? "The " + field.name().substring("inner_".length()) + " of a tunnel's innermost packet"
                    : field.description() + order;
            text.append(String.format(
                    "  %-23s%-8s%s\n", field.name(), field.column().type(), description));
        }
        text.append(String.format(
                "  %-23s%-8s%s\n",
                PacketRecord.NAME, Type.STRING, "The whole packet, for pcap output; not in SELECT *"));
        console.print(text.toString());
        return ExitStatus.SUCCESS;
    }

    private static String columns(Protocol protocol) {
        StringBuilder text = new StringBuilder(protocol.name() + ": " + protocol.description() + ".\n");
        List<Column> columns = protocol.attributes().columns();
        for (int i = 0; i < columns.size(); i++) {
            text.append(String.format(
                    "  %-23s%-8s%s\n",
                    columns.get(i).name(),
                    columns.get(i).type(),
                    protocol.attributes().description(i).replace("`", "")));
        }
        return text.toString();
    }

    private static String tallies() {
        String line = "  %-23s%-8s%s\n";
        StringBuilder text = new StringBuilder(TALLIES
                        + " has a row for each second and interface, and one for a query that lost something.\n")
                .append(line.formatted("time", "int", "Seconds since 1970, increasing"))
                .append(line.formatted("iface", "string", "NULL in the row of a query"))
                .append(line.formatted("query", "string", "NULL in the row of an interface"));
        for (Tally tally : Tally.values()) {
            text.append(line.formatted(tally.column(), tally.isFlag() ? "bool" : "int", tally.description()));
        }
        return text.toString();
    }

    private static PacketStream stream(String name) {
        PacketStream stream = PacketStream.named(name);
        if (stream == null) {
            List<String> names = Stream.concat(
                            PacketStream.ALL.stream().map(PacketStream::name),
                            new Queries().protocols().stream().map(Protocol::name))
                    .toList();
            throw new UsageException("unknown stream '" + name + "'"
                    + Suggestions.remedy(name, names, "the streams are " + String.join(", ", names)));
        }
        return stream;
    }
}
