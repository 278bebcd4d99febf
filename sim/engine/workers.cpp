#include "workers.hpp"

namespace motekey {

Workers::Workers(size_t threads) {
    for (size_t i = 1; i < threads; i++) {
        try {
            threads_.emplace_back([this] {
                while (run_one(true)) {
                }
            });
        } catch (const std::system_error &) {
            break; // fewer threads give the same result
        }
    }
}

Workers::~Workers() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    changed_.notify_all();
    for (std::thread &thread : threads_) {
        thread.join();
    }
}

bool Workers::run_one(bool wait_for_task) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !wait_for_task || stopping_ || !tasks_.empty(); });
    if (stopping_ || tasks_.empty()) {
        return false;
    }
    std::packaged_task<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
    return true;
}

void Workers::finish(std::future<void> &done) {
    while (done.wait_for(std::chrono::seconds(0)) != std::future_status::ready && run_one(false)) {
    }
    done.get();
}

} // namespace motekey
