package io.tapscope.codegen.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.maxmind.db.CHMCache;
import com.maxmind.db.Reader;
import io.tapscope.codegen.function.Bytes;
import io.tapscope.codegen.function.ScalarFunction;
import io.tapscope.registry.kernel.Evaluation;
import io.tapscope.registry.kernel.PerBatch;
import io.tapscope.registry.memory.LimitException;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Type;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One thread's searches in a MaxMind database. The library allocates for each, so recent answers are kept. */
public final class Geo implements PerBatch {
    private static final int REMEMBERED = 1 << 16;

    private final Supplier<Reader> versions;
    private final String[] path;
    private final Type type;
    private final @Nullable Answer[] answers = new Answer[REMEMBERED];
    private Reader database;

    private record Answer(
            long family, long high, long low, @Nullable Object value) {}

    private Geo(Supplier<Reader> versions, String path, Type type) {
        this.versions = versions;
        this.path = path.split("\\.", -1);
        this.type = type;
        database = versions.get();
    }

    /** The function from an address to the member of its record at a path such as {@code country.iso_code}. */
    public static ScalarFunction lookup(Library library, String file, String path, Type type) {
        Watched<Reader> database = library.open(file, "maxmind", Table.DEFAULT_INTERVAL, Geo::parse);
        return database.shared(new ScalarFunction(
                "member " + path + " in '" + file + "'",
                List.of(Type.IP),
                type,
                ScalarFunction.Form.FALLIBLE,
                "$P.find(e, $0)",
                200,
                new ScalarFunction.Preparer(Geo.class, 1, _ -> new Geo(database, path, type))));
    }

    @Override
    public void startBatch() {
        if (!versions.get().equals(database)) {
            database = versions.get();
            Arrays.fill(answers, null);
        }
    }

    public boolean find(Evaluation e, long family, long high, long low) {
        int place = (int) (Bytes.hash(Bytes.SECRET_SEED, 0, family, high, low) >>> 32) & (REMEMBERED - 1);
        Answer answer = answers[place];
        if (answer == null || answer.family != family || answer.high != high || answer.low != low) {
            answer = new Answer(family, high, low, search(new IpAddress(family, high, low)));
            answers[place] = answer;
        }
        return e.result(answer.value);
    }

    private @Nullable Object search(IpAddress address) {
        try {
            // A database of IPv4 alone would take the leading bits of an IPv6 address for one.
            if (address.family() == IpAddress.V6 && database.getMetadata().ipVersion() == 4) {
                return null;
            }
            Object value = database.get(InetAddress.getByAddress(address.bytes()), Object.class);
            for (String member : path) {
                value = value instanceof Map<?, ?> record
                        ? record.get(member)
                        : value instanceof List<?> list
                                        && member.matches("\\d{1,9}")
                                        && Integer.parseInt(member) < list.size()
                                ? list.get(Integer.parseInt(member))
                                : null;
            }
            if (type == Type.INT) {
                return value instanceof Number number ? Long.valueOf(number.longValue()) : null;
            }
            return value == null || value instanceof Map || value instanceof List
                    ? null
                    : value.toString().getBytes(UTF_8);
        } catch (IOException damaged) {
            throw new LimitException("its MaxMind database is damaged: " + damaged.getMessage());
        }
    }

    private static Reader parse(byte[] bytes) {
        try {
            return new Reader(new ByteArrayInputStream(bytes), new CHMCache());
        } catch (IOException | RuntimeException wrong) {
            throw new IllegalArgumentException("this is not a MaxMind database", wrong);
        }
    }
}
