package io.qpkit.ibverbs.internal;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** The test needs the mock libibverbs of src/test/c, which Maven's {@code native} profile builds and preloads. */
@Retention(RetentionPolicy.RUNTIME)
@EnabledIfEnvironmentVariable(named = "MOCK_VERBS_LOG", matches = ".+")
@interface OnTheMock {}
