package io.tapscope.cluster.flink;

import io.tapscope.appliance.kafka.ClusterTopics;
import io.tapscope.appliance.kafka.KafkaPlace;
import io.tapscope.cluster.merge.Gate;
import io.tapscope.cluster.merge.Result;
import io.tapscope.registry.cluster.MessageFormat;
import io.tapscope.rts.Distributed;
import java.io.IOException;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * A query as a Flink job. Its final rows wait for every tap. Provisional ones come from a second pass over the same
 * topics, which leaves silent taps behind.
 */
public final class Job {
    private static final TypeInformation<Parcel> PARCELS = TypeInformation.of(Parcel.class);
    private static final Duration CHECKPOINTS = Duration.ofSeconds(5);

    /** How far the final pass reads ahead of its slowest tap. The rest waits in Kafka, and not in checkpoints. */
    private static final Duration DRIFT = Duration.ofMinutes(10);

    private final StreamExecutionEnvironment flink;
    private final JobSpec spec;
    private final Distributed query;
    private final TapTopics topics;

    /** Creates the query's topics. */
    public Job(StreamExecutionEnvironment flink, JobSpec spec, KafkaPlace place) throws IOException {
        this.flink = flink;
        this.spec = spec;
        query = spec.text().distribute();
        query.compile();
        topics = new TapTopics(new ClusterTopics(place, query.name()), spec.taps());
        if (!flink.getCheckpointConfig().isCheckpointingEnabled()) {
            flink.enableCheckpointing(CHECKPOINTS.toMillis());
        }
        // A barrier must not overtake a watermark, and nothing changes a parcel.
        flink.getCheckpointConfig().enableUnalignedCheckpoints(false);
        flink.getConfig().enableObjectReuse();
    }

    public String name() {
        return "tapscope " + query.name();
    }

    /** Writes the rows to the topic of results. Without a time to {@code wait}, there are no provisional ones. */
    public void writeToKafka(@Nullable Duration wait) {
        DataStream<Result> rows = pass(
                "final",
                Gate.FOR_EVER,
                WatermarkStrategy.<Parcel>forGenerator(_ -> new TapTopics.Heartbeats())
                        .withWatermarkAlignment("final", DRIFT, Duration.ofMillis(200)));
        if (wait != null) {
            rows = rows.union(pass("provisional", wait.toMillis(), WatermarkStrategy.noWatermarks()));
        }
        rows.flatMap(new JsonFunction(spec))
                .name("json")
                .setParallelism(1)
                .sinkTo(topics.results())
                .name("results")
                .uid("results")
                .setParallelism(1);
    }

    /** The final rows, for taps that all replay captures. */
    public DataStream<Result> rows() {
        return pass("final", Gate.FOR_EVER, WatermarkStrategy.noWatermarks());
    }

    private DataStream<Result> pass(String pass, long waitMillis, WatermarkStrategy<Parcel> pace) {
        SingleOutputStreamOperator<Parcel> gate = named(flink.fromSource(topics.source(), pace, "taps"), pass, "taps")
                .setParallelism(Math.min(flink.getParallelism(), spec.taps().size()))
                .transform("gate", PARCELS, new GateOperator(spec, waitMillis));
        named(gate, pass, "gate").setParallelism(1).setMaxParallelism(1);
        if (query.plan().topK() != null) {
            gate.getSideOutput(GateOperator.REPLIES)
                    .sinkTo(topics.replies())
                    .name(pass + " replies")
                    .uid(pass + " replies")
                    .setParallelism(1);
        }
        DataStream<Parcel> divided = named(gate.flatMap(new DivideFunction(spec)), pass, "divide");
        DataStream<Parcel> merged = stage(divided, new StageOperator(spec, false), pass, "merge");
        return named(
                        stage(merged, new StageOperator(spec, true), pass, "finish")
                                .transform(
                                        "mark",
                                        TypeInformation.of(Result.class),
                                        new ResultOperator(spec, waitMillis != Gate.FOR_EVER)),
                        pass,
                        "mark")
                .setParallelism(1)
                .setMaxParallelism(1);
    }

    private DataStream<Parcel> stage(DataStream<Parcel> input, StageOperator operator, String pass, String name) {
        return named(input.keyBy(operator.keySelector(), Types.INT).transform(name, PARCELS, operator), pass, name)
                .setParallelism(Math.min(flink.getParallelism(), operator.keyGroups()))
                .setMaxParallelism(operator.keyGroups());
    }

    /** Its id has all that its state depends on, so Flink refuses a savepoint of another job. */
    private <T> SingleOutputStreamOperator<T> named(SingleOutputStreamOperator<T> operator, String pass, String name) {
        return operator.name(pass + " " + name)
                .uid(pass + " " + name + " " + MessageFormat.VERSION + " " + query.fingerprint() + " " + spec.taps());
    }
}
