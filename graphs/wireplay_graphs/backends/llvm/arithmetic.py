"""The helpers that the LLVM forms of the IR's operations call."""

from wireplay_graphs.ir.operations import LIBM_ARITY

# Python's rules for % and //: the remainder takes the sign of the divisor.
ARITHMETIC = """
declare double @llvm.fabs.f64(double)
declare double @llvm.sqrt.f64(double)
declare double @llvm.floor.f64(double)
declare double @llvm.copysign.f64(double, double)
declare {i64, i1} @llvm.sadd.with.overflow.i64(i64, i64)
declare {i64, i1} @llvm.ssub.with.overflow.i64(i64, i64)
declare {i64, i1} @llvm.smul.with.overflow.i64(i64, i64)

define internal i64 @floor_to_int(double %a) alwaysinline {
  %cut = fptosi double %a to i64
  %whole = sitofp i64 %cut to double
  %went_up = fcmp ogt double %whole, %a
  %step = zext i1 %went_up to i64
  %result = sub i64 %cut, %step
  ret i64 %result
}
define internal i64 @scramble(i64 %a, i64 %b, i64 %c) alwaysinline {
  %product = mul i64 %a, %b
  %sum = add i64 %product, %c
  %result = and i64 %sum, 9223372036854775807
  ret i64 %result
}
define internal i1 @signs_differ(i64 %rest, i64 %b) alwaysinline {
  %some = icmp ne i64 %rest, 0
  %mixed = xor i64 %rest, %b
  %negative = icmp slt i64 %mixed, 0
  %result = and i1 %some, %negative
  ret i1 %result
}
define internal i64 @modulo_int(i64 %a, i64 %b) alwaysinline {
  %would_trap = icmp eq i64 %b, -1
  %divisor = select i1 %would_trap, i64 1, i64 %b
  %rest = srem i64 %a, %divisor
  %adjust = call i1 @signs_differ(i64 %rest, i64 %b)
  %wrapped = add i64 %rest, %b
  %result = select i1 %adjust, i64 %wrapped, i64 %rest
  ret i64 %result
}
define internal i64 @floor_divide_int(i64 %a, i64 %b) alwaysinline {
  %quotient = sdiv i64 %a, %b
  %rest = srem i64 %a, %b
  %adjust = call i1 @signs_differ(i64 %rest, i64 %b)
  %step = zext i1 %adjust to i64
  %result = sub i64 %quotient, %step
  ret i64 %result
}
define internal i1 @float_signs_differ(double %rest, double %b) alwaysinline {
  %some = fcmp une double %rest, 0.0
  %rest_negative = fcmp olt double %rest, 0.0
  %b_negative = fcmp olt double %b, 0.0
  %mixed = xor i1 %rest_negative, %b_negative
  %result = and i1 %some, %mixed
  ret i1 %result
}
define internal double @wrap_once(double %a, double %period) alwaysinline {
  ; Exact for a value that is less than two periods.
  %inside = fcmp olt double %a, %period
  %taken = select i1 %inside, double 0.0, double %period
  %result = fsub double %a, %taken
  ret double %result
}
define internal double @modulo(double %a, double %b) alwaysinline {
  ; fmod is slow, and a value that wraps round is seldom more than three periods out.
  %twice = fadd double %b, %b
  %four_times = fadd double %twice, %twice
  %above_zero = fcmp ogt double %a, 0.0
  %is_close = fcmp olt double %a, %four_times
  %is_near = and i1 %above_zero, %is_close
  br i1 %is_near, label %near, label %far
near:
  %within_two = call double @wrap_once(double %a, double %twice)
  %near_result = call double @wrap_once(double %within_two, double %b)
  ret double %near_result
far:
  %rest = call double @fmod(double %a, double %b) nobuiltin
  %adjust = call i1 @float_signs_differ(double %rest, double %b)
  %wrapped = fadd double %rest, %b
  %adjusted = select i1 %adjust, double %wrapped, double %rest
  %exact = fcmp oeq double %rest, 0.0
  %zero = call double @llvm.copysign.f64(double 0.0, double %b)
  %result = select i1 %exact, double %zero, double %adjusted
  ret double %result
}
define internal double @floor_divide(double %a, double %b) alwaysinline {
  %rest = call double @fmod(double %a, double %b) nobuiltin
  %adjust = call i1 @float_signs_differ(double %rest, double %b)
  %multiple = fsub double %a, %rest
  %rough = fdiv double %multiple, %b
  %lower = fsub double %rough, 1.0
  %quotient = select i1 %adjust, double %lower, double %rough
  %whole = call double @llvm.floor.f64(double %quotient)
  %excess = fsub double %quotient, %whole
  %nearer_above = fcmp ogt double %excess, 0.5
  %above = fadd double %whole, 1.0
  %nearest = select i1 %nearer_above, double %above, double %whole
  %is_zero = fcmp oeq double %quotient, 0.0
  %ratio = fdiv double %a, %b
  %zero = call double @llvm.copysign.f64(double 0.0, double %ratio)
  %result = select i1 %is_zero, double %zero, double %nearest
  ret double %result
}
""" + "".join(
    f"declare double @{name}({', '.join(['double'] * arity)}) nobuiltin nounwind memory(none)\n"
    for name, arity in LIBM_ARITY.items()
)
