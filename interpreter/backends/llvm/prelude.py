"""The few helpers that are written directly in LLVM assembly."""

COMMON = """
@memory = global ptr null
@site = global i64 0
@events = global ptr null
@event_room = global i64 0
@event_count = global i64 0

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define internal void @emit(i64 %value) noinline nounwind {
  %count = load i64, ptr @event_count
  %next = add i64 %count, 1
  store i64 %next, ptr @event_count
  %room = load i64, ptr @event_room
  %fits = icmp slt i64 %count, %room
  br i1 %fits, label %write, label %done
write:
  %events = load ptr, ptr @events
  %slot = getelementptr i32, ptr %events, i64 %count
  %word = trunc i64 %value to i32
  store i32 %word, ptr %slot
  br label %done
done:
  ret void
}

define internal i64 @floor_mod(i64 %a, i64 %b) alwaysinline {
  %rest = srem i64 %a, %b
  %signs = xor i64 %rest, %b
  %differ = icmp slt i64 %signs, 0
  %inexact = icmp ne i64 %rest, 0
  %adjust = and i1 %differ, %inexact
  %moved = add i64 %rest, %b
  %result = select i1 %adjust, i64 %moved, i64 %rest
  ret i64 %result
}

define internal i64 @floor_div(i64 %a, i64 %b) alwaysinline {
  %rest = call i64 @floor_mod(i64 %a, i64 %b)
  %whole = sub i64 %a, %rest
  %result = sdiv exact i64 %whole, %b
  ret i64 %result
}
"""
