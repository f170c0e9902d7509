package io.tapscope.codegen.plan;

import io.tapscope.codegen.parse.Span;
import java.util.List;

/** A query that has passed analysis. */
public record NamedQuery(String name, Span span, List<Expr.Parameter> parameters, Plan plan, Service service) {}
