#include "simulator/fiber.hpp"

#include <sys/mman.h>

#include <new>

#if defined(__SANITIZE_ADDRESS__)
#define REPROSPARSE_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define REPROSPARSE_ASAN
#endif
#endif

#ifdef REPROSPARSE_ASAN
#include <sanitizer/asan_interface.h>
#endif

#if defined(__x86_64__)
// `swapcontext` makes a system call, and a test switches hundreds of millions of times. This saves
// the registers that a call must preserve, and goes on from another stack.
extern "C" void reprosparse_switch_stack(void** save, void* load);
asm(R"(
  .pushsection .text
  .globl reprosparse_switch_stack
  .type reprosparse_switch_stack, @function
reprosparse_switch_stack:
  pushq %rbx; pushq %rbp; pushq %r12; pushq %r13; pushq %r14; pushq %r15
  movq %rsp, (%rdi)
  movq %rsi, %rsp
  popq %r15; popq %r14; popq %r13; popq %r12; popq %rbp; popq %rbx
  ret
  .popsection
)");
#endif

namespace reprosparse::simulator {
namespace {

constexpr std::size_t guard_bytes = std::size_t{64} << 10;
constexpr std::size_t mapping_bytes = std::size_t{256} << 10;

thread_local Fiber* left = nullptr;
thread_local Fiber* entered = nullptr;
thread_local std::size_t fibers_made = 0;

}  // namespace

Fiber::Fiber(void (*entry)())
    : entry_(entry),
      mapping_(mmap(nullptr, mapping_bytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
  if (mapping_ == MAP_FAILED || mprotect(mapping_, guard_bytes, PROT_NONE) != 0) {
    throw std::bad_alloc();
  }
  char* const stack = static_cast<char*>(mapping_) + guard_bytes;
  stack_ = stack;
  // Staggered, or the tops of all stacks would compete for the same cache sets.
  stack_bytes_ = mapping_bytes - guard_bytes - fibers_made++ % 101 * 576;
#if defined(__x86_64__)
  // Six registers, the address to start at, and a null return address.
  void** const frame = reinterpret_cast<void**>(stack + stack_bytes_) - 8;
  frame[6] = reinterpret_cast<void*>(&Fiber::start);
  stack_pointer_ = frame;
#else
  getcontext(&context_);
  context_.uc_stack.ss_sp = stack;
  context_.uc_stack.ss_size = stack_bytes_;
  makecontext(&context_, &Fiber::start, 0);
#endif
}

Fiber::~Fiber() {
  if (mapping_ != nullptr) {
#ifdef REPROSPARSE_ASAN
    __asan_unpoison_memory_region(stack_, stack_bytes_);
#endif
    munmap(mapping_, mapping_bytes);
  }
}

void Fiber::start() {
  entered->resumed();
  entered->entry_();
}

void Fiber::switch_to(Fiber& next) {
  left = this;
  entered = &next;
#ifdef REPROSPARSE_ASAN
  __sanitizer_start_switch_fiber(&sanitizer_state_, next.stack_, next.stack_bytes_);
#endif
#if defined(__x86_64__)
  reprosparse_switch_stack(&stack_pointer_, next.stack_pointer_);
#else
  swapcontext(&context_, &next.context_);
#endif
  resumed();
}

void Fiber::resumed() {
#ifdef REPROSPARSE_ASAN
  // This is also how the fiber that stands for a thread learns where its stack is.
  __sanitizer_finish_switch_fiber(sanitizer_state_, &left->stack_, &left->stack_bytes_);
#else
  static_cast<void>(sanitizer_state_);
#endif
}

}  // namespace reprosparse::simulator
