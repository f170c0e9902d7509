package io.tapscope.registry.protocol;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A stream that queries read by name. Its decoder gets the innermost IP packets, reassembled from their fragments and
 * in the order of their times, and only while a query reads it.
 *
 * @param where a GSQL condition on those packets, which the capture threads test
 * @param settings numbers that a query may give after its input, as in {@code Flows(IP, 30)}
 * @param statefulColumns if it is not null, a UDP datagram gives its other columns on its own
 * @param datagramColumns GSQL for the columns that a datagram shows without being decoded
 */
public record Protocol(
        String name,
        String description,
        String where,
        Attributes attributes,
        List<Setting> settings,
        boolean readsPayload,
        boolean isPerConversation,
        @Nullable Set<Integer> statefulColumns,
        Map<Integer, String> datagramColumns,
        Function<Rows, Decoder> decoder) {
    public record Setting(String name, long usual) {}

    public static Protocol of(
            String name, String description, String where, Attributes attributes, Function<Rows, Decoder> decoder) {
        return new Protocol(name, description, where, attributes, List.of(), true, true, null, Map.of(), decoder);
    }

    public Protocol withSettings(Setting... given) {
        return new Protocol(
                name,
                description,
                where,
                attributes,
                List.of(given),
                readsPayload,
                isPerConversation,
                statefulColumns,
                datagramColumns,
                decoder);
    }

    public Protocol withoutPayload() {
        return new Protocol(
                name,
                description,
                where,
                attributes,
                settings,
                false,
                isPerConversation,
                statefulColumns,
                datagramColumns,
                decoder);
    }

    /** Says that a row depends on packets between other addresses or ports than its own, so none may be left out. */
    public Protocol acrossConversations() {
        return new Protocol(
                name,
                description,
                where,
                attributes,
                settings,
                readsPayload,
                false,
                statefulColumns,
                datagramColumns,
                decoder);
    }

    /**
     * Lets each capture thread decode its own datagrams, in any order, for a query that reads none of these columns.
     * The rows of such a stream are sorted by time, and those of any other come as they are complete.
     */
    public Protocol statelessWithout(Integer... columns) {
        return new Protocol(
                name,
                description,
                where,
                attributes,
                settings,
                readsPayload,
                isPerConversation,
                Set.of(columns),
                datagramColumns,
                decoder);
    }

    /**
     * Lets those threads test conditions on these columns first. Each expression must equal its column in every row.
     */
    public Protocol withDatagramColumns(Map<Integer, String> expressions) {
        return new Protocol(
                name,
                description,
                where,
                attributes,
                settings,
                readsPayload,
                isPerConversation,
                statefulColumns,
                Map.copyOf(expressions),
                decoder);
    }
}
