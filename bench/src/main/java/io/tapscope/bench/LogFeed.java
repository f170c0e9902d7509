package io.tapscope.bench;

import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** A generated CSV feed of seven columns, with its totals, and DuckDB as the peer that reads it. */
public final class LogFeed {
    static final String SCHEMA = "STREAM Log { uint time (increasing); ip srcIP; ip destIP; uint protocol;"
            + " uint srcPort; uint destPort; uint len; }";

    private static final int ADDRESSES = 100_000;
    private static final int SECONDS = 300;

    private LogFeed() {}

    /** Returns the rows and bytes of each minute and source. */
    static Map<List<Object>, long[]> write(Path file, long rows, long seed) throws IOException {
        SplittableRandom random = new SplittableRandom(seed);
        String[] addresses = new String[ADDRESSES];
        Arrays.setAll(addresses, i -> "10." + i * 151 / 65_536 + "." + i * 151 / 256 % 256 + "." + i * 151 % 256);
        long[][] totals = new long[SECONDS / 60 * ADDRESSES][2];
        try (var out = Files.newBufferedWriter(file)) {
            for (long row = 0; row < rows; row++) {
                int second = (int) (row * SECONDS / rows);
                int source = random.nextInt(ADDRESSES);
                int length = random.nextInt(60, 1515);
                out.write((Trace.START_SECONDS + second) + "," + addresses[source] + ","
                        + addresses[random.nextInt(ADDRESSES)] + "," + (random.nextInt(5) == 0 ? 17 : 6) + ","
                        + random.nextInt(1024, 65_536) + "," + random.nextInt(1024) + "," + length + "\n");
                totals[second / 60 * ADDRESSES + source][0]++;
                totals[second / 60 * ADDRESSES + source][1] += length;
            }
        }
        Map<List<Object>, long[]> groups = new HashMap<>();
        for (int i = 0; i < totals.length; i++) {
            if (totals[i][0] > 0) {
                groups.put(
                        List.of(
                                Trace.START_SECONDS / 60 + i / ADDRESSES,
                                InetAddress.ofLiteral(addresses[i % ADDRESSES])),
                        totals[i]);
            }
        }
        return groups;
    }

    /** Prints DuckDB's answer for the file that is named. It is told the types, and keeps addresses as text. */
    public static void main(String[] args) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
                var statement = duck.createStatement()) {
            statement.execute(
                    "COPY (SELECT time // 60, srcIP, count(*), sum(len) FROM read_csv('" + args[0].replace("'", "''")
                            + "', header = false, auto_detect = false, columns = {time:"
                            + " 'UINTEGER', srcIP: 'TEXT', destIP: 'TEXT',"
                            + " protocol: 'UINTEGER', srcPort: 'UINTEGER', destPort: 'UINTEGER', len:"
                            + " 'UINTEGER'}) GROUP BY 1, 2) TO '/dev/stdout'");
        }
    }
}
