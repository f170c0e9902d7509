package io.tapscope.bench;

import com.sun.management.ThreadMXBean;
import io.tapscope.rts.Tapscope;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;

/** Times the Java API in a JVM that has run the query before, with no launcher flags and no output. */
record WarmRuns(Path trace, long packets, int runs) {
    record Result(double packetsPerSecond, double allocatedBytesPerPacket, long rows) {}

    Result measure(Question question) throws IOException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        double[] seconds = new double[runs];
        long[] rows = new long[1];
        long allocated = 0;
        for (int run = -1; run < runs; run++) {
            rows[0] = 0;
            allocated = threads.getTotalThreadAllocatedBytes();
            long start = System.nanoTime();
            try (Tapscope tapscope = Tapscope.open(trace)) {
                tapscope.add(question.gsql()).subscribe(_ -> rows[0]++);
                tapscope.run();
            }
            seconds[Math.max(0, run)] = (System.nanoTime() - start) / 1e9;
            allocated = threads.getTotalThreadAllocatedBytes() - allocated;
        }
        return new Result(packets / Timer.median(seconds), (double) allocated / packets, rows[0]);
    }
}
