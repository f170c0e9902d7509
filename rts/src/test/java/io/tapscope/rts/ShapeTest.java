package io.tapscope.rts;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.codegen.parse.Script;
import io.tapscope.registry.type.Shape;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShapeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT destPort, tb, count(*) FROM TCP GROUP BY time/60 AS tb, destPort | 1 | 60 | 60 | [2] | [0]
            SELECT tb * $w, srcIP, sum(len) / $w FROM IP GROUP BY time/$w AS tb, srcIP | 0 | 1 | 7 | [2] | [1]
            SELECT t, count(*) FROM IP GROUP BY time - time % 5 AS t | 0 | 1 | 5 | [1] | []
            SELECT window_start, count(*) FROM IP [RANGE 60 SECONDS SLIDE 20 SECONDS] | 0 | 1 | 20 | [1] | []
            SELECT timestamp, len, srcIP FROM IP | 0 | 1e-9 | 1e-9 | [1] | [2]
            SELECT time - 1700000000, len FROM IP | -1 | 0 | 0 | [1] | []
            SELECT 0 - time, len FROM IP | -1 | 0 | 0 | [1] | []
            SELECT ttl, count(*) AS n FROM IP GROUP BY ttl HAVING n > 1 ORDER BY n | -1 | 0 | 0 | [1] | [0]
            """)
    void tellsTimeKeysAndMeasures(String select, int time, double unit, double window, String measures, String keys) {
        Shape shape = new Queries()
                .add(List.of(Script.of("PARAM { w uint = 3; } " + select)), Map.of("w", "7"))
                .getFirst()
                .shape();
        assertThat(shape.timeColumn()).isEqualTo(time);
        assertThat(shape.unitNanos()).isEqualTo(Math.round(unit * 1e9));
        assertThat(shape.windowNanos()).isEqualTo(Math.round(window * 1e9));
        assertThat(shape.measures()).hasToString(measures);
        assertThat(shape.keys()).hasToString(keys);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT time, ttl, count(*) FROM IP GROUP BY time, ttl | true
            SELECT window_end, ttl, count(*) FROM IP [RANGE 5 SECONDS SLIDE 1 SECONDS] GROUP BY ttl | true
            SELECT time/60, ttl FROM IP | false
            SELECT session_end, ttl, count(*) FROM IP GROUP BY ttl, SESSION(time, 30, 60) | false
            SELECT A.time, B.ttl FROM TCP A JOIN UDP B ON A.time = B.time | false
            """)
    void tellsWindowsFromEvents(String select, boolean isWindowed) {
        Query query = new Queries().add(List.of(Script.of(select)), Map.of()).getFirst();
        assertThat(query.shape().isWindowed()).isEqualTo(isWindowed);
    }
}
