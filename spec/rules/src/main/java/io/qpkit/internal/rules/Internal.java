package io.qpkit.internal.rules;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** A method of a public class that is there for qpkit's other modules. It may change or go in any release. */
@Documented
@Target(ElementType.METHOD)
public @interface Internal {}
