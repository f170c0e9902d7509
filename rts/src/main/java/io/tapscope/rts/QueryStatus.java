package io.tapscope.rts;

import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Shape;
import io.tapscope.rts.sink.SinkStatus;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One standing query at some moment.
 *
 * @param failure why it stopped; null unless it has {@link State#FAILED}
 * @param schema null if it could not be compiled after a restart
 * @param shape null likewise
 * @param reads the queries that it names in FROM
 * @param firstPosition that of the oldest row that can still be read
 * @param nextPosition that of its next row, and so the number of rows that it has given
 * @param journalTrouble why its rows are not being journaled; null if they are
 * @param subscriberDrops rows that were gone before a subscriber could read them
 */
public record QueryStatus(
        String name,
        String text,
        State state,
        @Nullable String failure,
        @Nullable Schema schema,
        @Nullable Shape shape,
        Map<String, String> parameters,
        List<String> reads,
        List<String> readers,
        Limits limits,
        long memoryBytes,
        long journalBytes,
        long firstPosition,
        long nextPosition,
        @Nullable String journalTrouble,
        int subscribers,
        long subscriberDrops,
        List<SinkStatus> sinks) {

    public enum State {
        RUNNING,
        /** Its input has ended, or it has reached its LIMIT. */
        ENDED,
        FAILED
    }
}
