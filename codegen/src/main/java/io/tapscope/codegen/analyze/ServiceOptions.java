package io.tapscope.codegen.analyze;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Statement;
import io.tapscope.codegen.plan.Service;
import io.tapscope.registry.type.Spellings;
import org.jspecify.annotations.Nullable;

/** Reads the options of a DEFINE block that concern memory and overload. */
final class ServiceOptions {
    private static final long LEAST_MEMORY_BYTES = 1 << 20;

    private ServiceOptions() {}

    static Service of(Statement statement) {
        return new Service(memoryBytes(statement.option("memory")));
    }

    private static long memoryBytes(Statement.@Nullable Option option) {
        if (option == null) {
            return 0;
        }
        long bytes = Spellings.quantity(option.value(), Spellings.SIZE_UNITS);
        if (bytes < LEAST_MEMORY_BYTES) {
            throw new QueryException(option.span(), "memory is a size of at least 1 MiB, such as 64m");
        }
        return bytes;
    }
}
