package aws

import (
	"cmp"
	"slices"
	"strconv"
)

// Quota seeds a service quota.
type Quota struct {
	// Service defaults to ec2.
	Service    string
	Code, Name string
	// Value is the account's own. While it is zero, the account has only the Default.
	Value, Default float64
	// Used is the vCPUs of instances that the stand-in did not launch.
	Used int
	// Fixed quotas cannot be raised.
	Fixed bool
}

type quota struct {
	Quota
	// requests are oldest first.
	requests []quotaRequestJSON
}

type quotaJSON struct {
	ServiceCode, QuotaCode, QuotaName string
	Value                             float64
	Adjustable                        bool
	UsageMetric                       *usageMetric `json:",omitempty"`
}

type quotaRequestJSON struct {
	ID                     string `json:"Id"`
	ServiceCode, QuotaCode string
	DesiredValue           float64
	Status                 string
	Created                int64
}

const requestPending = "PENDING"

var quotaRequestPaging = paging{sizeParam: "MaxResults", least: 1, usual: 100, most: 100}

// AddQuota seeds a quota, or replaces the one with its code.
func (s *Server) AddQuota(seed Quota) {
	seed.Service = cmp.Or(seed.Service, ec2Service)
	s.update(func() {
		s.quotas = slices.DeleteFunc(s.quotas, func(q *quota) bool { return q.Code == seed.Code })
		s.quotas = append(s.quotas, &quota{Quota: seed})
	})
}

// ApproveQuota grants the quota's open request.
func (s *Server) ApproveQuota(code string) {
	s.decideQuota(code, func(q *quota, open *quotaRequestJSON) {
		open.Status, q.Value = "APPROVED", open.DesiredValue
	})
}

// DenyQuota turns down the quota's open request.
func (s *Server) DenyQuota(code string) {
	s.decideQuota(code, func(_ *quota, open *quotaRequestJSON) { open.Status = "DENIED" })
}

func (s *Server) decideQuota(code string, decide func(*quota, *quotaRequestJSON)) {
	s.update(func() {
		q := find(s.quotas, func(q *quota) bool { return q.Code == code })
		if q == nil || q.openRequest() == nil {
			s.fault("quota %s has no open request to decide", code)
			return
		}
		decide(q, q.openRequest())
	})
}

func (q *quota) openRequest() *quotaRequestJSON {
	if last := len(q.requests) - 1; last >= 0 && q.requests[last].Status == requestPending {
		return &q.requests[last]
	}
	return nil
}

func (q *quota) reply(value float64) reply {
	record := quotaJSON{ServiceCode: q.Service, QuotaCode: q.Code, QuotaName: q.Name, Value: value, Adjustable: !q.Fixed, UsageMetric: q.usageMetric()}
	return struct{ Quota quotaJSON }{record}
}

func noSuchQuota() *apiError {
	return badRequest("NoSuchResourceException", "The request failed because the specified quota does not exist.")
}

func (s *Server) namedQuota(r *request) *quota {
	return find(s.quotas, func(q *quota) bool { return q.Service == r.params["ServiceCode"] && q.Code == r.params["QuotaCode"] })
}

func (s *Server) getQuota(r *request) (reply, *apiError) {
	q := s.namedQuota(r)
	if q == nil || q.Value == 0 {
		return nil, noSuchQuota()
	}
	return q.reply(q.Value), nil
}

func (s *Server) getDefaultQuota(r *request) (reply, *apiError) {
	q := s.namedQuota(r)
	if q == nil {
		return nil, noSuchQuota()
	}
	return q.reply(q.Default), nil
}

func (s *Server) listQuotaRequests(r *request) (reply, *apiError) {
	q := s.namedQuota(r)
	if q == nil {
		return nil, noSuchQuota()
	}
	page, next, refusal := pageOf(s, r, quotaRequestPaging, append([]quotaRequestJSON{}, q.requests...))
	return struct {
		RequestedQuotas []quotaRequestJSON
		NextToken       string `json:",omitempty"`
	}{page, next}, refusal
}

func (s *Server) requestQuota(r *request) (reply, *apiError) {
	q := s.namedQuota(r)
	value, err := strconv.ParseFloat(r.params["DesiredValue"], 64)
	switch {
	case q == nil:
		return nil, noSuchQuota()
	case q.Fixed:
		return nil, r.invalid("The quota is not adjustable")
	case err != nil || value <= cmp.Or(q.Value, q.Default):
		return nil, r.invalid("You must provide a quota value greater than the current quota value")
	case q.openRequest() != nil:
		return nil, badRequest("ResourceAlreadyExistsException", "Only one open service quota increase request is allowed per quota")
	}
	opened := quotaRequestJSON{
		ID: s.newID(), ServiceCode: q.Service, QuotaCode: q.Code,
		DesiredValue: value, Status: requestPending, Created: s.options.Now().Unix(),
	}
	q.requests = append(q.requests, opened)
	return struct{ RequestedQuota quotaRequestJSON }{opened}, nil
}
