package io.tapscope.appliance.control;

import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gson puts null for a member that is missing, or that names no constant of its enum. This finds those. */
final class Members {
    private Members() {}

    /** Throws an {@link IllegalArgumentException} for a null, at any depth, that is not declared {@link Nullable}. */
    static Request requireAll(Request request) {
        require(request, "request");
        return request;
    }

    private static void require(@Nullable Object value, String name) {
        switch (value) {
            case null -> throw new IllegalArgumentException(name + " lacks a value");
            case Collection<?> items -> items.forEach(item -> require(item, name));
            case Map<?, ?> entries -> require(entries.values(), name);
            case Record record -> {
                for (RecordComponent member : record.getClass().getRecordComponents()) {
                    if (!member.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                        require(valueOf(member, record), member.getName());
                    }
                }
            }
            default -> {}
        }
    }

    private static @Nullable Object valueOf(RecordComponent member, Record record) {
        try {
            return member.getAccessor().invoke(record);
        } catch (ReflectiveOperationException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
