// What this folder's files share of Little CMS.
#pragma once

#include <lcms2.h>

#include <memory>
#include <string>

namespace mullion {

template <auto Free>
struct LcmsFree {
  void operator()(void* handle) const { Free(handle); }
};

template <auto Free>
using LcmsHandle = std::unique_ptr<void, LcmsFree<Free>>;

/// A context that remembers its first complaint. It must outlive the handles made in it.
class LcmsContext {
 public:
  LcmsContext() : context_(cmsCreateContext(nullptr, &complaint_)) {
    cmsSetLogErrorHandlerTHR(context_, [](cmsContext context, cmsUInt32Number, const char* text) {
      auto& complaint = *static_cast<std::string*>(cmsGetContextUserData(context));
      if (complaint.empty()) complaint = text;
    });
  }
  LcmsContext(const LcmsContext&) = delete;
  LcmsContext& operator=(const LcmsContext&) = delete;
  ~LcmsContext() { cmsDeleteContext(context_); }

  [[nodiscard]] cmsContext get() const { return context_; }
  [[nodiscard]] std::string complaint() const {
    return complaint_.empty() ? "it is damaged" : complaint_;
  }

 private:
  std::string complaint_;
  cmsContext context_;
};

}  // namespace mullion
